// The reference model's dependency graph and expression evaluation. It shares no code with src, uses linear searches
// instead of indexes, and supports only the expressions that random-plan.ts generates.

export class BadInputError extends Error {}

const VARIABLES = ['input', 'item', 'index', 'previous']

export const parseMs = (duration) => Number.parseFloat(duration ?? 0)
export const isSettled = (task) => task.status !== 'pending' && task.status !== 'running'
export const isLoop = (def) => Boolean(def.for_each ?? def.repeat)
export const isCall = (def) => !def.type && !isLoop(def)

const referenceCache = new WeakMap()

/**
 * Returns the names that `def` references, including its children's references to outer nodes. Memoized, which halves
 * the test time.
 */
function getReferences(def) {
  if (!referenceCache.has(def)) referenceCache.set(def, findReferences(def))
  return referenceCache.get(def)
}

function findReferences(def) {
  const names = (value) => [...JSON.stringify(value ?? '').matchAll(/\$\.((?:meta\.)?\w+)/g)].map((match) => match[1])
  const inner = (def.nodes ?? []).flatMap((child) => [child.id, child.race_group])
  const found = [
    ...names([def.params, def.condition, def.cases, def.for_each, def.fallback?.value, def.output]),
    ...(def.nodes ?? []).flatMap(getReferences),
  ]
  return found.filter((name) => !VARIABLES.includes(name) && !inner.includes(name.replace('meta.', '')))
}

/** Returns the `siblings` that `name` refers to: one node, or every member of a race. */
export function findTargets(siblings, name) {
  const race = siblings.find((task) => task.def.id === name)?.def.race_group ?? name
  return siblings.filter((task) => task.def.id === name || task.def.race_group === race)
}

export function getDependencies(task) {
  if (task.isRound) return []
  const { def, siblings } = task
  const includesTargets = (names, targets) => names.some((name) => findTargets(siblings, name)[0] === targets[0])
  const listed = [...(def.depends_on ?? []), ...task.addedBefore]
  const soft = def.soft_depends_on ?? []
  const values = getReferences(def).filter((name) => !name.startsWith('meta.'))
  return [...listed, ...soft, ...getReferences(def).map((name) => name.replace('meta.', ''))]
    .map((name) => findTargets(siblings, name))
    .filter((targets) => targets.length > 0)
    .map((targets) => ({
      targets,
      listed: includesTargets(listed, targets),
      read: includesTargets(values, targets),
      hard: includesTargets(listed, targets) || (includesTargets(values, targets) && !includesTargets(soft, targets)),
    }))
}

export const getParents = (task) => getDependencies(task).flatMap(({ targets }) => targets)

export function getDescendants(task) {
  const found = []
  for (let size = -1; size !== found.length;) {
    size = found.length
    for (const other of task.siblings)
      if (!found.includes(other) && getParents(other).some((parent) => parent === task || found.includes(parent)))
        found.push(other)
  }
  return found
}

/** Returns the descendants that `failed` can still affect. A path ends at a node or race that settled before it. */
export function findBlockedTasks(failed) {
  const settledEarlier = (task) => task.settleIndex < failed.settleIndex
  const isOpen = (targets) =>
    !targets.every(settledEarlier) && !targets.some((task) => task.status === 'done' && settledEarlier(task))
  const found = [failed]
  for (const parent of found)
    for (const task of failed.siblings)
      if (
        !found.includes(task) &&
        !settledEarlier(parent) &&
        getDependencies(task).some(({ targets }) => targets.includes(parent) && isOpen(targets))
      )
        found.push(task)
  return found.filter(({ phase }) => phase === 'undecided')
}

export const getLevel = (task) => Math.max(-1, ...getParents(task).map(getLevel)) + 1

/** Returns the state of the edge from `targets`: `open`, `taken`, `untaken` or `broken`. */
export function getEdgeState(targets) {
  if (targets.some((task) => task.status === 'done')) return 'taken'
  if (!targets.every(isSettled)) return 'open'
  if (targets[0].status === 'failed' && targets[0].policy === 'continue') return 'taken'
  const isUntaken = ({ reason }) => ['condition', 'branch_not_taken', 'rejected', 'skipped_by_user'].includes(reason)
  return targets.every(isUntaken) ? 'untaken' : 'broken'
}

export const getOutput = (targets) => targets.find((task) => task.status === 'done')?.output ?? null

export function hasBrokenSink(siblings) {
  const counted = siblings.filter((task) => !task.replaced)
  const needed = siblings.flatMap(getParents)
  return counted.some((task) => !needed.includes(task) && getEdgeState(findTargets(siblings, task.def.id)) === 'broken')
}

function resolveRoot(scope, [name, ...fields]) {
  if (Object.hasOwn(scope.variables, name)) return [scope.variables[name], fields]
  const targets = scope.isRound ? [] : findTargets(scope.siblings, name === 'meta' ? fields[0] : name)
  if (targets.length === 0) return resolveRoot(scope.parent, [name, ...fields])
  if (name !== 'meta') return [getOutput(targets), fields]
  const { status, reason } = targets.find((task) => task.def.id === fields[0])
  return [{ status, reason }, fields.slice(1)]
}

export function readPath(scope, path) {
  const [root, fields] = resolveRoot(scope, path.split('.').slice(1))
  return fields.reduce((value, field) => {
    if (value === null) return null
    if (value[field] === undefined) throw new BadInputError(path)
    return value[field]
  }, root)
}

export function resolveTemplate(scope, template) {
  const text = JSON.stringify(template ?? null)
  return JSON.parse(text.replaceAll(/"\{\{ (\S+) \}\}"/g, (_, path) => JSON.stringify(readPath(scope, path))))
}

export function evaluatesTrue(scope, condition) {
  const [path, operator, literal] = condition.split(' ')
  const value = readPath(scope, path)
  if (!operator) return value !== null && value !== false
  return (value === JSON.parse(literal.replaceAll("'", '"'))) === (operator === '==')
}
