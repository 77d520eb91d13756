// Real-mode runs on the virtual clock. A `CallRecorder` records every non-idempotent call independently of the log.
import assert from 'node:assert/strict'
import { createForkState, previewFork } from '../../src/analysis/fork/fork.ts'
import { Scheduler } from '../../src/core/scheduler/scheduler.ts'
import { compilePlan } from '../../src/formats/plan/plan-file.ts'
import { writeRun } from '../../src/index.ts'
import { createRunState } from '../../src/runtime/new-run.ts'
import { Session } from '../../src/runtime/session.ts'
import { SimulatedDriver } from '../../src/runtime/simulated-driver.ts'
import { truncateLog } from './disruptions.ts'
import { readRunCached } from './read-run.ts'

const IDEMPOTENT_TOOL = 'a'
const FORK_DEPTH = 3

class CallRecorder {
  /** Calls as `{ runId, id, kind, seq, noEffect }`, and the user's consents as `{ runId, id, seq }`. */
  entries = []

  constructor(recordFeature) {
    this.recordFeature = recordFeature
  }

  addConsent({ header, events }, id) {
    this.entries.push({ runId: header.id, id, seq: events.length })
  }

  /** Asserts that a retry policy or a consent allows the call, if an earlier one may have taken effect. */
  addCall({ header, events }, { node, kind }) {
    const entry = { runId: header.id, id: node.id, kind, seq: events.findLast((event) => event.node === node.id).seq }
    const history = this.entries.filter(({ id, noEffect }) => id === node.id && !noEffect)
    const inRun = history.filter(({ runId }) => runId === header.id)
    const lastSameIndex = inRun.findLastIndex((other) => other.kind === kind)
    const hasConsent = inRun.slice(lastSameIndex + 1).some((other) => !other.kind)
    if (lastSameIndex >= 0) {
      const retry = node.spec.source.retry ?? header.plan.settings.defaults?.retry
      assert(hasConsent || (kind === 'attempt' && retry?.max_attempts > 1), `${node.id} was sent again in one run`)
      this.recordFeature(hasConsent ? 'repeated by an answer' : 'repeated by a retry policy')
    } else if (history.some((other) => other.kind && other.runId !== header.id)) {
      assert(hasConsent, `${node.id} was sent again by a fork`)
      this.recordFeature('repeated by a choice in a fork')
    }
    this.entries.push(entry)
    return entry
  }

  /** Removes the calls and consents after the end of the truncated log, because the crash preceded them. */
  truncate({ header, events }) {
    this.entries = this.entries.filter(({ runId, seq }) => runId !== header.id || seq <= events.length)
  }
}

async function driveRun(state, recorder, rng, command) {
  const commandSeq = state.events.length + rng.int(1, 12)
  const onEvent = ({ seq }) => void (command && seq === commandSeq && session.send({ type: command }))
  const scheduler = new Scheduler(state, { isIdempotent: (tool) => tool === IDEMPOTENT_TOOL })
  const session = new Session(scheduler, { onEvent })
  const entriesByCall = new Map()
  const driver = new SimulatedDriver(scheduler, (reply) => {
    // A permanent error represents a rejected request.
    const entry = reply.permanent && entriesByCall.get(reply.call)
    if (entry) entry.noEffect = true
    session.send(entry ? { ...reply, noEffect: true } : reply)
  })
  const simulateCall = driver.call.bind(driver)
  driver.call = (call) => {
    const { kind, tool, node } = call
    if (kind === 'cut_off') {
      const answer = rng.pick([{ yes: true }, { yes: false }, { yes: false, output: 'given' }])
      if (answer.yes) recorder.addConsent(state, node.id)
      return session.send({ type: 'answer', call, ...answer })
    }
    const isSent = (kind === 'attempt' || kind === 'fallback') && !state.header.fork?.simulated.includes(node.id)
    if (isSent && tool !== IDEMPOTENT_TOOL) entriesByCall.set(call, recorder.addCall(state, call))
    return simulateCall(call)
  }
  session.send({ type: 'resume' })
  await session.runLoop(driver, false)
  return writeRun(state)
}

/** Runs `state` through a stop, an interrupt or a crash. The result may be a run that has not ended. */
async function runWithDisruption(state, recorder, rng) {
  const text = await driveRun(state, recorder, rng, rng.pick([undefined, undefined, 'stop', 'interrupt']))
  const recoveredState = readRunCached(rng.chance(0.6) ? truncateLog(text, rng) : text)
  recorder.truncate(recoveredState)
  return recoveredState.ended || rng.chance(0.25)
    ? recoveredState
    : readRunCached(await driveRun(recoveredState, recorder, rng))
}

function createForkRequest(source, rng) {
  const { plan } = source.header
  const editedIndex = rng.int(0, plan.nodes.length - 1)
  const nodes = plan.nodes.with(editedIndex, { ...plan.nodes[editedIndex], timeout: `${rng.int(1, 9)}s` })
  const request = rng.pick([
    { from: rng.pick(source.nodes).id, repeatFrom: rng.chance(0.5) },
    { at: rng.int(0, source.events.length) },
    { plan: compilePlan({ ...plan, nodes }) },
    { pins: { [plan.nodes[editedIndex].id]: 'pinned' } },
  ])
  const { repeats, noResult } = previewFork(source, request)
  const pickChoice = (id) => rng.pick(['simulate', 'repeat', noResult.includes(id) ? 'simulate' : 'reuse'])
  return { ...request, choices: Object.fromEntries(repeats.map((id) => [id, pickChoice(id)])) }
}

/** Asserts that a non-idempotent call is repeated only by a retry policy or an explicit choice. */
export async function checkEffects(plan, rng, recordFeature) {
  const recorder = new CallRecorder(recordFeature)
  let source = await runWithDisruption(createRunState(compilePlan(plan), { seed: 1 }), recorder, rng)
  for (let depth = 0; depth < FORK_DEPTH; depth++) {
    let request
    try {
      request = createForkRequest(source, rng)
    } catch (error) {
      // A pin from an earlier fork can remove the randomly selected node.
      assert.match(error.message, /incompatible with the run/)
      continue
    }
    const state = createForkState(source, request)
    for (const [id, choice] of Object.entries(request.choices)) if (choice === 'repeat') recorder.addConsent(state, id)
    if (request.repeatFrom) recorder.addConsent(state, request.from)
    source = await runWithDisruption(state, recorder, rng)
  }
}
