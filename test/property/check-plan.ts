import assert from 'node:assert/strict'
import { isDeepStrictEqual } from 'node:util'
import { summarizeRun } from '../../src/core/log/summary.ts'
import { run, writeRun } from '../../src/index.ts'
import { checkEffects } from './check-effects.ts'
import { checkExpressions } from './check-expressions.ts'
import { checkFork } from './check-fork.ts'
import { runWithCommand, truncateLog, runWithBreakpoints, resumeLog, resumeInRealMode } from './disruptions.ts'
import { checkInvariants } from './invariants.ts'
import { computeModelOutcomes } from './model-outcome.ts'
import { readRunCached } from './read-run.ts'

const UNTIMED_FIELDS = ['status', 'reason', 'attempts', 'output']
const TIMED_FIELDS = [...UNTIMED_FIELDS, 'started_ms', 'ended_ms']
const TIMING_DEPENDENT_PATTERN = /race_group|timeout|"abort"|"replan"|"add_nodes"/

function getOutcome({ status, nodes }, fields) {
  // At the timestamp of an abort, the order of a node's skip and its cancellation is unspecified.
  const abortedAt = Object.values(nodes).find(({ reason }) => reason === 'run_aborted')?.ended_ms
  const pickFields = (node) => {
    const isTied = node.status === 'skipped' && node.started_ms === null && node.ended_ms === abortedAt
    const normalized = isTied ? { ...node, status: 'cancelled', reason: 'run_aborted' } : node
    return Object.fromEntries(fields.map((field) => [field, normalized[field]]))
  }
  return { status, nodes: Object.fromEntries(Object.entries(nodes).map(([id, node]) => [id, pickFields(node)])) }
}

/**
 * Returns whether the log is truncated at the timestamp of an abort or a replan. A resume processes the remaining nodes
 * in plan order, which can change the nodes that those affect.
 */
function truncatesOrderDependentInstant(truncatedText, events) {
  const { time, events: retainedEvents } = readRunCached(truncatedText)
  return events
    .slice(retainedEvents.length)
    .some(({ t, type, reason }) => t === time && (reason === 'run_aborted' || type === 'replanned'))
}

function listFeatures({ type, node, reason, status, added, retry_at: retryAt, for: wait }) {
  return [
    type.startsWith('replan') ? `${type}:` : type,
    reason,
    wait,
    type === 'run_ended' && status,
    retryAt && 'retry',
    added && 'added',
    added?.some(({ before }) => before.length) && 'before',
    /\]\/.*\//.test(node) && 'nested_child',
  ].filter(Boolean)
}

/**
 * Returns whether a race was won in zero time by a member that makes no call. It ties with the other members' events at
 * that timestamp.
 */
function hasInstantWinner({ nodes }) {
  return Object.values(nodes).some(
    ({ reason, cause }) => reason === 'race_lost' && cause && nodes[cause].started_ms === nodes[cause].ended_ms,
  )
}

/** Runs `plan` with and without disruptions, and calls `recordFeature` for each feature that occurred. */
export async function checkPlan(plan, rng, recordFeature) {
  const checkLog = (text) => {
    const state = readRunCached(text)
    checkInvariants(state)
    for (const event of state.events) listFeatures(event).forEach(recordFeature)
    return summarizeRun(state)
  }
  const { result, log } = run(plan, { simulate: true })
  const live = await result
  const text = writeRun(log)
  assert.deepEqual({ ...checkLog(text) }, { ...live })

  // The order of nodes at one timestamp is unspecified. If it affects the outcome, only the invariants are checked.
  const [expected, ...alternatives] = computeModelOutcomes(plan, log.events).map((outcome) =>
    getOutcome(outcome, TIMED_FIELDS),
  )
  const isCertain = alternatives.every((other) => isDeepStrictEqual(other, expected)) && !hasInstantWinner(live)
  if (isCertain) assert.deepEqual(getOutcome(live, TIMED_FIELDS), expected)
  recordFeature(isCertain ? 'equal to the model' : 'decided by a tie')

  const assertSameOutcome = (summary, feature = 'equal after a crash') => {
    if (TIMING_DEPENDENT_PATTERN.test(JSON.stringify(plan))) return
    assert.deepEqual(getOutcome(summary, UNTIMED_FIELDS), getOutcome(live, UNTIMED_FIELDS))
    recordFeature(feature)
  }
  const command = rng.pick(['pause', 'interrupt', 'stop'])
  const disruptedText = await runWithCommand(plan, rng, log.events.length, command)
  const summary = checkLog(await resumeLog(rng.chance(0.5) ? truncateLog(disruptedText, rng) : disruptedText))
  if (command !== 'stop') assertSameOutcome(summary)

  const truncatedText = truncateLog(text, rng)
  const resumedText = await resumeLog(truncatedText)
  assert(resumedText.startsWith(truncatedText.slice(0, truncatedText.lastIndexOf('\n'))))
  const afterCrash = checkLog(resumedText)
  assertSameOutcome(afterCrash)
  const hasNoCallInFlight = !readRunCached(truncatedText).nodes.some(({ phase }) =>
    ['call', 'fallback', 'approval'].includes(phase),
  )
  // A queued node keeps its priority when nodes are added, but a resume recomputes it.
  const mayRerank = /"for":"queue"/.test(text) && /"added"|"type":"replanned"/.test(text)
  if (isCertain && hasNoCallInFlight && !mayRerank && !truncatesOrderDependentInstant(truncatedText, log.events)) {
    assert.deepEqual(getOutcome(afterCrash, TIMED_FIELDS), expected)
    recordFeature('exact after a crash')
  }

  const yes = rng.chance(0.7)
  const real = await resumeInRealMode(truncateLog(text, rng), yes)
  const afterAsking = checkLog(real.text)
  if (yes) assertSameOutcome(afterAsking)
  if (real.asked) recordFeature('asked about a cut-off call')

  const continued = await runWithBreakpoints(plan, rng, Object.keys(live.nodes), false)
  assertSameOutcome(checkLog(continued), 'equal after breakpoints')
  assertSameOutcome(checkLog(await resumeLog(truncateLog(continued, rng))))
  const intervenedText = await runWithBreakpoints(plan, rng, Object.keys(live.nodes), true)
  checkLog(intervenedText)
  checkLog(await resumeLog(truncateLog(intervenedText, rng)))
  await checkFork(rng.pick([text, intervenedText]), rng, checkLog, recordFeature)
  await checkEffects(plan, rng, recordFeature)
  if (rng.chance(0.3)) await checkExpressions(plan, rng, checkLog, recordFeature)
}
