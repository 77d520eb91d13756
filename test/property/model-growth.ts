// The model's containers, added nodes and replans.
import * as graph from './model-graph.ts'

const { BadInputError, getDescendants, isSettled, findTargets, getOutput } = graph

function addRound(model, task, variables) {
  const { for_each: _list, repeat: _repeat, ...fields } = task.def
  const index = task.children.length
  const def = { ...fields, simulate: { ...fields.simulate, ...fields.simulate?.rounds?.[index] } }
  for (const field of ['condition', 'delay', 'race_group', 'on_failure', 'depends_on', 'soft_depends_on'])
    delete def[field]
  model.addTask(def, task, { id: `${task.id}[${index}]`, isRound: true, variables: { index, ...variables } })
}

export function openContainer(model, task) {
  const { for_each: source, repeat, nodes } = task.def
  const items = typeof source === 'string' ? graph.readPath(task, source) : (source ?? [])
  if (!Array.isArray(items)) throw new BadInputError(source)
  model.startTask(task)
  task.phase = 'open'
  if (repeat) addRound(model, task, { previous: null })
  else if (!source) for (const def of nodes) model.addTask(def, task)
  for (const item of items) addRound(model, task, { item })
}

export function closeContainer(model, task) {
  const { def, children, policy } = task
  if (
    !children.every(isSettled) ||
    model.replans.some(({ isFinished, failed }) => !isFinished && failed.parent === task)
  )
    return
  if (def.repeat) return closeRound(model, task, children.at(-1))
  if (def.for_each) {
    if (policy !== 'continue' && children.some(({ status }) => status === 'failed'))
      return model.failTask(task, 'error')
    const outputs = children.map(({ output }) => output)
    return model.completeTask(task, outputs)
  }
  if (graph.hasBrokenSink(children)) return model.failTask(task, 'error')
  const byId = Object.fromEntries(
    children
      .filter(({ dropped }) => !dropped)
      .map((child) => [child.def.id, getOutput(findTargets(children, child.def.id))]),
  )
  const innerScope = { variables: {}, siblings: children, parent: task }
  model.completeTask(task, def.output ? graph.resolveTemplate(innerScope, def.output) : byId)
}

function closeRound(model, task, { status, output, variables }) {
  const { until, max, on_max: onMax } = task.def.repeat
  if (status === 'failed') return model.failTask(task, 'error')
  if (graph.evaluatesTrue({ variables: { ...variables, [task.def.id]: output } }, until))
    return model.completeTask(task, output)
  if (task.children.length < max) return addRound(model, task, { previous: output })
  if (onMax === 'continue') return model.settleTask(task, 'done', 'max_rounds', output)
  model.failTask(task, 'max_rounds')
}

export function addNodes(model, task, defs) {
  const open = getDescendants(task).filter(({ phase }) => phase === 'undecided')
  const findSibling = (name) => task.siblings.find((other) => other.def.id === name)
  for (const { id, before = [] } of defs)
    if (findSibling(id) || !before.every((name) => open.includes(findSibling(name)))) throw new BadInputError(id)
  // A cycle may pass through several new nodes, so they are validated together, on a copy.
  const siblings = [...task.siblings.map((other) => ({ ...other })), ...defs.map((def) => ({ def, addedBefore: [] }))]
  for (const copy of siblings) {
    const predecessorIds = defs.filter(({ before }) => before?.includes(copy.def.id)).map(({ id }) => id)
    Object.assign(copy, { siblings, addedBefore: [...copy.addedBefore, ...predecessorIds] })
  }
  for (const copy of siblings.slice(task.siblings.length))
    if (getDescendants(copy).includes(copy)) throw new BadInputError(copy.def.id)
  for (const def of defs) {
    model.addTask(def, task.parent)
    for (const name of def.before ?? []) findSibling(name).addedBefore.push(def.id)
  }
}

export function abortRun(model) {
  for (const replan of model.replans) replan.isFinished = true
  for (const task of model.tasks) model.settleTask(task, 'cancelled', 'run_aborted')
}

export function beginReplan(model, failed) {
  if (model.replans.length >= (model.settings.max_replans ?? 2)) return
  model.replans.push({ failed, isFinished: false })
}

export function answerReplan(model) {
  for (const replan of model.replans)
    replan.isFinished ||= replan.failed.parent.id && replan.failed.parent.phase !== 'open'
  const replan = model.replans.find(({ isFinished }) => !isFinished)
  if (!replan) return
  replan.isFinished = true
  const { failed } = replan
  const redefinable = getDescendants(failed).filter(({ phase }) => phase === 'undecided')
  const reply = failed.def.simulate?.replan ?? []
  const findExisting = (def) => failed.siblings.find((task) => task.def.id === def.id)
  if (reply.length === 0 || reply.some((def) => findExisting(def) && !redefinable.includes(findExisting(def)))) return
  const omittedTasks = graph.findBlockedTasks(failed).filter((task) => !reply.some((def) => findExisting(def) === task))
  const isRemoved = (task) => task === failed || task.dropped || omittedTasks.includes(task)
  const dependencies = reply.flatMap((def) => def.depends_on).map((id) => findExisting({ id }))
  if (dependencies.some((task) => task && isRemoved(task))) return
  failed.replaced = true
  for (const task of omittedTasks) {
    Object.assign(task, { replaced: true, dropped: true, def: { id: task.def.id }, addedBefore: [] })
    model.settleTask(task, 'cancelled', 'replanned')
  }
  for (const def of reply) {
    if (!findExisting(def)) model.addTask(def, failed.parent)
    else model.defineTask(Object.assign(findExisting(def), { addedBefore: [] }), def)
  }
}
