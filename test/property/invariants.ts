// Invariants of every log, regardless of how the run was disrupted.
import assert from 'node:assert/strict'
import { getDependencies, getEdgeState, getLevel } from './model-graph.ts'

const CALL_START_TYPES = ['attempt_started', 'fallback_started']
const CALL_END_TYPES = ['attempt_failed', 'attempt_cut_off', 'gave_up', 'node_held', 'node_settled']

export function checkInvariants(state) {
  const settledAt = new Map()
  for (const { type, node, seq } of state.events) {
    if (type === 'node_settled') assert(!settledAt.has(node), `${node} settled twice`)
    else if (!type.startsWith('replan')) assert(!settledAt.has(node), `${node} ran after it had settled`)
    if (type === 'node_settled') settledAt.set(node, seq)
  }
  assert.equal(state.events.at(-1).type, 'run_ended')
  assert.equal(settledAt.size, state.nodes.length, 'a node never settled')
  checkOrder(state, settledAt)
  checkSlots(state)
}

/** Converts the run's nodes to model tasks, so that the checks do not depend on the scheduler's own graph. */
function toModelTasks({ nodes, events }, settledAt) {
  const siblings = new Map(nodes.map(({ scope }) => [scope, []]))
  const tasks = nodes.map(({ id, spec, scope, status, reason, dropped, addedAt }) => {
    const def = dropped ? { id: spec.id } : spec.source
    const task = { id, def, status, reason, addedAt, policy: spec.onFailure, addedBefore: [], at: settledAt.get(id) }
    siblings.get(scope).push(task)
    return Object.assign(task, { siblings: siblings.get(scope), isRound: scope.index !== null })
  })
  for (const event of events.filter(({ type, added, nodes: reply }) => type !== 'node_held' && (added ?? reply))) {
    const eventSiblings = tasks.find(({ id }) => id === event.node).siblings
    const findSibling = (name) => eventSiblings.find(({ def }) => def.id === name)
    for (const { id } of event.nodes ?? []) findSibling(id).addedBefore = []
    for (const { id, before = [] } of event.added ?? [])
      for (const name of before) findSibling(name).addedBefore.push(id)
  }
  return tasks
}

function checkOrder(state, settledAt) {
  const hasAddedNodes = state.events.some(({ added, type }) => added || type === 'replanned')
  const inWaves = state.header.plan.settings.schedule === 'waves' && !hasAddedNodes && !state.header.fork
  const isWork = (event) => [...CALL_START_TYPES, 'expanded'].includes(event.type) || event.for === 'approval'
  for (const task of toModelTasks(state, settledAt)) {
    const { id, def, siblings } = task
    const winners = siblings.filter((other) => other.def.race_group === def.race_group && other.status === 'done')
    if (def.race_group) assert(winners.length <= 1, `${def.race_group} has two winners`)
    const start = state.events.find((event) => event.node === id && (isWork(event) || event.status === 'done'))
    if (!start) continue
    for (const { targets, hard } of getDependencies(task)) {
      const settledBeforeStart = (target) => target.at < start.seq
      assert(targets.every(settledBeforeStart), `${id} started before ${targets[0].id} had settled`)
      assert(!hard || getEdgeState(targets) !== 'broken', `${id} ran although ${targets[0].id} broke`)
    }
    for (const other of inWaves ? siblings : [])
      assert(other.at < start.seq || getLevel(other) >= getLevel(task), `${id} started before the wave of ${other.id}`)
  }
}

function checkSlots(state) {
  const { concurrency = 16, limits = {} } = state.header.plan.settings
  const inFlight = new Map()
  const starts = []
  for (const { type, node, t } of state.events) {
    if (CALL_END_TYPES.includes(type)) inFlight.delete(node)
    if (!CALL_START_TYPES.includes(type)) continue
    assert(!inFlight.has(node), `${node} has two calls in flight`)
    const { source } = state.findNode(node).spec
    const { tool } = type === 'fallback_started' ? source.fallback : source
    inFlight.set(node, tool)
    starts.push({ tool, t })
    const { concurrency: maxConcurrency = Infinity, rate = Infinity } = limits[tool] ?? {}
    assert(inFlight.size <= concurrency, `too many calls at ${t}`)
    assert(
      [...inFlight.values()].filter((other) => other === tool).length <= maxConcurrency,
      `too many calls of ${tool} at ${t}`,
    )
    const recent = starts.filter((start) => start.tool === tool && start.t > t - 1000)
    assert(recent.length <= Number.parseFloat(rate), `${tool} went over its rate at ${t}`)
  }
}
