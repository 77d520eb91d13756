import { RunHistory } from '../../src/core/log/history.ts'
import { readRun } from '../../src/formats/run-file/run-file.ts'
import { run, writeRun } from '../../src/index.ts'

/** Runs `plan` and returns the text of its run file. The run is simulated unless `options` overrides `simulate`. */
export async function recordRun(plan, options = {}) {
  const { result, log } = run(Array.isArray(plan) ? { nodes: plan } : plan, { simulate: true, ...options })
  await result
  return writeRun(log)
}

export async function recordHistory(plan, options) {
  return new RunHistory(readRun(await recordRun(plan, options)))
}

export function createFailingStep(id, ms, fields = {}) {
  return { id, tool: 't', simulate: { latency: `${ms}ms`, fail_rate: 1 }, ...fields }
}

export function createDependsOn(...ids) {
  return { depends_on: ids }
}
