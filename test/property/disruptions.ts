// Helpers that pause, step, stop, truncate and resume runs.
import assert from 'node:assert/strict'
import { Scheduler } from '../../src/core/scheduler/scheduler.ts'
import { resume, run, writeRun } from '../../src/index.ts'
import { Session } from '../../src/runtime/session.ts'
import { SimulatedDriver } from '../../src/runtime/simulated-driver.ts'
import { readRunCached } from './read-run.ts'

/** Runs `plan` and sends `command` at a random event. Each later pause is followed by a step or a resume. */
export async function runWithCommand(plan, rng, eventCount, command) {
  const commandSeq = rng.int(1, eventCount)
  const onEvent = ({ seq, type }) => {
    if (seq === commandSeq) handle[command]()
    if (type === 'run_paused' && command !== 'interrupt') handle[rng.pick(['step', 'step', 'resume'])]()
  }
  const handle = run(plan, { simulate: true, onEvent })
  await handle.result
  return writeRun(handle.log)
}

const INTERVENTIONS = [
  { kind: 'params', params: { by: 'hand' } },
  { kind: 'output', output: null },
  { kind: 'skip' },
  { kind: 'fail' },
  { kind: 'retry' },
]

/**
 * Runs `plan` with random breakpoints on `ids`, and continues after each pause. If `intervenes` is set, it first
 * applies random interventions to held nodes.
 */
export async function runWithBreakpoints(plan, rng, ids, intervenes) {
  const breakpoints = rng.times(1, 6, () => ({ node: rng.pick(ids), on: rng.pick(['before', 'result', 'failure']) }))
  const onEvent = ({ type, node }) => {
    if (type === 'node_held' && intervenes && rng.chance(0.6)) {
      // Not every intervention is valid at every breakpoint.
      handle.act(node, rng.pick(INTERVENTIONS)).catch(() => {})
      handle.resume()
    }
    if (type === 'run_paused') handle[rng.pick(['step', 'resume'])]()
  }
  const handle = run(plan, { simulate: true, breakpoints, onEvent })
  await handle.result
  return writeRun(handle.log)
}

/** Truncates `text` as a crash would: it keeps the header, some complete events, and possibly a partial line. */
export function truncateLog(text, rng) {
  const lines = text.split(/(?<=\n)/)
  const lineCount = rng.int(1, lines.length - 1)
  const partialLine = rng.chance(0.3) ? lines[lineCount].slice(0, rng.int(1, lines[lineCount].length - 2)) : ''
  return lines.slice(0, lineCount).join('') + partialLine
}

export async function resumeLog(text) {
  const { result, log } = resume(text)
  await result
  return writeRun(log)
}

/** Resumes `text` in real mode on the virtual clock, and answers `yes` to the question about each interrupted call. */
export async function resumeInRealMode(text, yes) {
  const state = readRunCached(text.replace('"mode":"simulated"', '"mode":"real"'))
  const unsafe = state.nodes.filter(
    ({ phase, attempts, maxAttempts }) => phase === 'fallback' || (phase === 'call' && attempts === maxAttempts),
  )
  const before = state.events.length
  const scheduler = new Scheduler(state, { isIdempotent: () => false })
  const session = new Session(scheduler, {})
  const driver = new SimulatedDriver(scheduler, session.send)
  const simulateCall = driver.call.bind(driver)
  const asked = new Map()
  driver.call = (call) => {
    if (call.kind !== 'cut_off') return simulateCall(call)
    if (call.node.repeats) asked.set(call.node, state.events.length)
    session.send({ type: 'answer', call, yes })
  }
  await session.runLoop(driver, false)

  for (const node of asked.keys()) assert(unsafe.includes(node), `asked about ${node.id}, which is safe to repeat`)
  for (const node of unsafe) {
    const kind = state.events.slice(0, before).findLast((event) => event.node === node.id).type
    const repeatEvent = state.events.slice(before).find((event) => event.node === node.id && event.type === kind)
    assert(!repeatEvent || (yes && repeatEvent.seq > asked.get(node)), `${node.id} was repeated without a yes`)
  }
  return { text: writeRun(state), asked: asked.size > 0 }
}
