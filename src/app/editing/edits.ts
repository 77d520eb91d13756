import { formatCaseCondition } from '../../plan/cases.ts'
import {
  getChild,
  isList,
  isObject,
  getOwn,
  getValueAtPath,
  type Json,
  type JsonObject,
  type JsonKey,
} from '../../plan/values/json.ts'
import type { Point } from '../../plan/layered-layout.ts'
import {
  toIdList,
  mapChildren,
  collectNames,
  findDraftNode,
  getChildNodes,
  getParentId,
  findNodePath,
  setAtPath,
  getShortId,
  createUnshadowedId,
  updateNode,
  type Draft,
} from './draft.ts'
import { removeAllReferences, redirectReferences, removeDependency, findMentionedNames } from './references.ts'
import { containsName, joinId, RenameRewriter } from './renames.ts'

export type Layout = Readonly<Record<string, Point>>

export function setPositions(draft: Draft, positions: Layout): Draft {
  const rounded = Object.entries(positions).map(([id, { x, y }]) => [id, { x: Math.round(x), y: Math.round(y) }])
  return { ...draft, layout: { ...(isObject(draft.layout) && draft.layout), ...Object.fromEntries(rounded) } }
}

/** Appends a node to `container`. Returns the new draft and the node's full id. */
export function addNode(draft: Draft, container: string, baseName: string, fields: JsonObject): [Draft, string] {
  const id = createUnshadowedId(draft, container, baseName)
  const added = updateNode(draft, container, (parent) => ({
    ...parent,
    nodes: [...getChildNodes(parent), { id, ...fields }],
  }))
  return [added, container ? `${container}/${id}` : id]
}

/**
 * Removes the nodes `ids` and their edges. References to them are kept and reported as problems, because only the user
 * can choose a replacement.
 */
export function removeNodes(draft: Draft, ids: readonly string[]): Draft {
  const indexesByContainer = new Map<string, Set<JsonKey>>()
  for (const id of ids) {
    const path = findNodePath(draft, id)
    // An invalid top-level id may contain a slash.
    const container = path?.length === 2 ? '' : getParentId(id)
    if (path) indexesByContainer.set(container, (indexesByContainer.get(container) ?? new Set()).add(path.at(-1)!))
  }
  // Inner containers are updated first, while index-based ids such as `#2` still resolve to the same nodes.
  const updated = [...indexesByContainer]
    .toSorted(([a], [b]) => b.length - a.length)
    .reduce(
      (result, [id, positions]) => updateNode(result, id, (container) => removeChildren(container, positions)),
      draft,
    )
  return updated === draft ? draft : removePositions(updated, ids)
}

export function removePositions(draft: Draft, ids: readonly string[]): Draft {
  if (!isObject(draft.layout)) return draft
  const layout = { ...draft.layout }
  for (const id of ids) delete layout[id]
  return setAtPath(draft, ['layout'], Object.keys(layout).length ? layout : undefined)
}

/**
 * Removes the children at the indexes `positions`. Dependents of a removed race member are redirected to the race if it
 * still has members.
 */
function removeChildren(container: JsonObject, positions: ReadonlySet<JsonKey>): JsonObject {
  const nodes = getChildNodes(container).filter((_, index) => !positions.has(index))
  const races = new Set(nodes.map((node) => getChild(node, 'race_group')))
  const replacements = new Map<string, string | null>()
  for (const node of getChildNodes(container).filter((_, index) => positions.has(index))) {
    const [id, race] = [getChild(node, 'id'), getChild(node, 'race_group')]
    const replacement = typeof race === 'string' && races.has(race) ? race : null
    for (const name of toIdList([id ?? null, replacement ? null : (race ?? null)])) replacements.set(name, replacement)
  }
  const updateReferences = (node: JsonObject, name: string): JsonObject =>
    replacements.get(name) ? redirectReferences(node, name, replacements.get(name)!) : removeDependency(node, name)
  return mapChildren({ ...container, nodes }, (node) =>
    findMentionedNames(node, replacements).reduce(updateReferences, node),
  )
}

/** Redirects every reference to `oldName` in the container `id` to `name`. */
function redirectInContainer(draft: Draft, id: string, oldName: string, name: string): Draft {
  return updateNode(draft, id, (container) => {
    const { output } = redirectReferences({ output: container.output ?? null }, oldName, name)
    return {
      ...mapChildren(container, (node) =>
        containsName(node, oldName) ? redirectReferences(node, oldName, name) : node,
      ),
      ...(container.output !== undefined && { output: output! }),
    }
  })
}

function isNameInUse(draft: Draft, container: string, name: string): boolean {
  return collectNames(getChildNodes(findDraftNode(draft, container))).has(name)
}

/**
 * Sets the `race_group` of the node `id`. An empty `race` removes it. If the node was its race's last member,
 * references to that race are redirected to `race`, or else to the node.
 */
export function setRaceGroup(draft: Draft, id: string, race: string): Draft {
  const oldName = findDraftNode(draft, id)?.race_group
  const assignRace = (plan: Draft): Draft =>
    updateNode(plan, id, (node) => setAtPath(node, ['race_group'], race || undefined))
  const moved = assignRace(draft)
  if (typeof oldName !== 'string' || isNameInUse(moved, getParentId(id), oldName)) return moved
  const newName = race || getShortId(id)
  return redirectInContainer(
    assignRace(renameInReads(draft, joinId(getParentId(id), oldName), newName)),
    getParentId(id),
    oldName,
    newName,
  )
}

/** Rewrites each path and script that reads the node or race `id`, directly or as a field of another node's value. */
function renameInReads(draft: Draft, id: string, name: string): Draft {
  return new RenameRewriter(draft, { getNodeName: (nodeId) => (nodeId === id ? name : undefined) }).rewriteContainer(
    getShortId(id),
  )
}

/** Renames the case at `index` of the branch `id`, and the strings that the branch's value is compared with. */
export function renameCase(draft: Draft, id: string, index: number, name: string): Draft {
  const oldName = getValueAtPath(findDraftNode(draft, id), ['cases', index, 'name'])
  const getCaseName = (branchId: string, caseName: string): string | undefined =>
    branchId === id && caseName === oldName ? name : undefined
  return updateNode(new RenameRewriter(draft, { getCaseName }).rewriteContainer(getShortId(id)), id, (branch) => {
    const renamed = setAtPath(branch, ['cases', index, 'name'], name)
    const isFallback = oldName !== undefined && getChild(branch.fallback, 'value') === oldName
    return isFallback ? setAtPath(renamed, ['fallback', 'value'], name) : renamed
  })
}

export function renameNode(draft: Draft, id: string, name: string): Draft {
  const renamed = updateNode(renameInReads(draft, id, name), id, (node) => ({ ...node, id: name }))
  const redirected = redirectInContainer(renamed, getParentId(id), getShortId(id), name)
  const position = isObject(draft.layout) ? getOwn(draft.layout, id) : undefined
  return position ? setAtPath(setAtPath(redirected, ['layout', id], undefined), ['layout', name], position) : redirected
}

export function addDependency(node: JsonObject, name: string, isSoft: boolean): JsonObject {
  const field = isSoft ? 'soft_depends_on' : 'depends_on'
  if (toIdList(node[field]).includes(name)) return node
  const unlinked = removeDependency(node, name)
  return { ...unlinked, [field]: [...toIdList(unlinked[field]), name] }
}

export function listCaseNames(node: Json | undefined): string[] {
  const cases = getChild(node, 'cases')
  return isList(cases) ? toIdList(cases.map((branchCase) => getChild(branchCase, 'name') ?? null)) : []
}

/**
 * Adds an edge from `from` to `to`: a condition on the first unused case if `from` is a branch, otherwise a hard
 * dependency.
 */
export function addEdge(draft: Draft, from: string, to: string): Draft {
  const name = getShortId(from)
  const conditions = getChildNodes(findDraftNode(draft, getParentId(from))).map((node) =>
    String(getChild(node, 'condition')),
  )
  const caseConditions = listCaseNames(findDraftNode(draft, from)).map((branchCase) =>
    formatCaseCondition(name, branchCase),
  )
  const caseCondition =
    caseConditions.find((candidate) => !conditions.some((condition) => condition.includes(candidate))) ??
    caseConditions[0]
  return updateNode(draft, to, (node) => {
    const { condition } = node
    if (caseCondition === undefined)
      return toIdList(node.soft_depends_on).includes(name) ? node : addDependency(node, name, false)
    if (typeof condition !== 'string') return { ...node, condition: caseCondition }
    if (condition.includes(caseCondition)) return node
    return {
      ...node,
      condition: caseConditions.some((other) => condition.startsWith(other))
        ? `${condition} || ${caseCondition}`
        : `${caseCondition} && (${condition})`,
    }
  })
}

/** Removes a dependency from the node `to`. `names` are its aliases: for a race, its name and its members' ids. */
export function removeEdge(draft: Draft, names: readonly string[], to: string): Draft {
  return updateNode(draft, to, (node) => names.reduce(removeAllReferences, node))
}
