import { createRng } from './rng.ts'
import { isCall, parseMs, getParents } from './model-graph.ts'
import { Model } from './model.ts'

const NATURAL_COLLATOR = new Intl.Collator('en', { numeric: true })

function getRemainingMs(task) {
  const after = task.siblings.filter((other) => getParents(other).includes(task)).map(getRemainingMs)
  const ownMs = isCall(task.def) || task.def.type === 'approval' ? parseMs(task.def.simulate.latency) : 0
  return ownMs + Math.max(0, ...after)
}

function sortByCriticalPath(queue) {
  const getIndex = (task) => task.siblings.indexOf(task)
  return queue.toSorted((a, b) => getRemainingMs(b) - getRemainingMs(a) || getIndex(a) - getIndex(b))
}

/**
 * Returns a queue sorter that follows the order in `events`. Priority is unspecified for nodes that are added at run
 * time.
 */
function createLogOrderSorter(events) {
  const starts = events.filter(({ type }) => type === 'attempt_started' || type === 'fallback_started')
  return (queue, now) => {
    const getRank = ({ id }) => starts.find(({ node, t }) => node === id && t === now)?.seq ?? events.length
    return queue.toSorted((a, b) => getRank(a) - getRank(b))
  }
}

/** Returns the model's outcomes for `plan`, under several orderings of simultaneous nodes. */
export function computeModelOutcomes(plan, events) {
  const sortQueue = /for_each|repeat|"group"|add_nodes|"replan"/.test(JSON.stringify(plan))
    ? createLogOrderSorter(events)
    : sortByCriticalPath
  const settledAt = new Map(events.filter(({ type }) => type === 'node_settled').map(({ node, seq }) => [node, seq]))
  const rng = createRng(1)
  const orders = [
    (tasks) => tasks,
    (tasks) => tasks.toReversed(),
    (tasks) => tasks.toSorted(() => rng.int(-1, 1)),
    (tasks) => tasks.toSorted((a, b) => (settledAt.get(a.id) ?? 0) - (settledAt.get(b.id) ?? 0)),
  ]
  const sortById = (tasks) => tasks.toSorted((a, b) => NATURAL_COLLATOR.compare(a.id, b.id))
  const variants = [...orders.map((sortTasks) => ({ sortTasks })), { sortTasks: sortById, propagatesEagerly: true }]
  return variants.map((variant) => {
    const model = new Model(plan, { ...variant, sortQueue }).run()
    return { status: model.getStatus(), nodes: Object.fromEntries(model.tasks.map((task) => [task.id, task])) }
  })
}
