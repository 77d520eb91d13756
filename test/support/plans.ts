import { readPlan } from '../../src/formats/plan/plan-file.ts'
import { run } from '../../src/index.ts'

export function listProblems(plan) {
  return readPlan(plan).problems
}

export function simulatePlan(plan, options = {}) {
  return run(plan, { simulate: true, ...options }).result
}

export function createFailingSimulation(latency = '10ms', error = 'boom') {
  return { attempts: [{ latency, error }] }
}

/** Returns a node that outputs `output` after `ms` in a simulation. */
export function createSimulatedNode(id, ms, fields = {}, output = id) {
  return { id, tool: 't', simulate: { latency: `${ms}ms`, output }, ...fields }
}

export function createList(length, createItem) {
  return Array.from({ length }, (_, index) => createItem(index))
}

/** Creates a tool that settles only when its signal aborts. */
export function createHangingTool() {
  const signals = []
  let resolveStarted
  const started = new Promise((resolve) => (resolveStarted = resolve))
  const tool = (_, { signal }) => {
    signals.push(signal)
    resolveStarted()
    return new Promise((_resolve, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
  }
  return { tool, signals, started }
}

export type SpyFunction = (...args: unknown[]) => unknown
