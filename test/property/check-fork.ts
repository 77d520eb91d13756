// Checks forks of an unedited plan, from a random node or timestamp.
import assert from 'node:assert/strict'
import { fork, previewFork, writeRun } from '../../src/index.ts'
import { truncateLog, resumeLog } from './disruptions.ts'
import { readRunCached } from './read-run.ts'

const START_EVENT_TYPES = ['attempt_started', 'fallback_started', 'replan_started']
const getOutcome = ({ status, reason, output }) => ({ status, reason, output })
const getTopLevelId = (id) => id.split(/[[/]/)[0]

async function runFork(text, options) {
  const { result, log } = fork(text, options)
  await result
  return writeRun(log)
}

/**
 * Returns the top-level ids that a fork from `id` may rerun, using only the plan's text: its own, its race group's, and
 * those that reference them.
 */
function findDependents(id, { nodes }) {
  const reached = new Set([getTopLevelId(id)])
  for (const name of reached) {
    const { race_group: race } = nodes.find((node) => node.id === name) ?? {}
    if (race) reached.add(race)
    for (const node of nodes) if (new RegExp(`\\b${name}\\b`).test(JSON.stringify(node))) reached.add(node.id)
  }
  return reached
}

export async function checkFork(text, rng, checkLog, recordFeature) {
  const source = readRunCached(text)
  const from = rng.pick(source.nodes).id
  const { rerun } = previewFork(text, { from })
  const forkText = await runFork(text, { from })
  const isAborted = source.abortedBy || readRunCached(forkText).abortedBy
  const hasAddedNodes = /"added"|"type":"replan/.test(text)
  const allowed = findDependents(from, source.header.plan)
  assert(rerun.includes(from))
  if (!isAborted && !hasAddedNodes)
    for (const id of rerun) assert(allowed.has(getTopLevelId(id)), `${id} does not depend on ${from}`)

  for (const log of [forkText, await resumeLog(truncateLog(forkText, rng))]) {
    const { nodes } = checkLog(log)
    const state = readRunCached(log)
    for (const { type, node } of state.events)
      if (START_EVENT_TYPES.includes(type) && source.findNode(node))
        assert(rerun.includes(node), `${node} was called in a fork from ${from}`)
    for (const { id } of state.nodes.filter((node) => node.reused)) {
      assert.deepEqual(getOutcome(nodes[id]), getOutcome(source.findNode(id)), `${id} in a fork from ${from}`)
      recordFeature('forked with a reused result')
    }
  }

  const forkTime = rng.int(0, Math.ceil(source.time))
  checkLog(await runFork(text, { at: forkTime, pins: rng.chance(0.5) ? { [getTopLevelId(from)]: null } : {} }))

  // A fork with nothing to rerun equals its source and has zero duration.
  if (source.abortedBy) return
  const copy = checkLog(await runFork(text, {}))
  assert.equal(copy.duration_ms, 0)
  assert.equal(copy.status, source.status)
  for (const node of source.nodes.filter(({ status }) => status === 'done' || status === 'failed'))
    assert.deepEqual(getOutcome(copy.nodes[node.id] ?? {}), getOutcome(node), `${node.id} in a copy`)
}
