import { RunReader } from '../../src/formats/run-file/run-file.ts'

let lastPlan = { json: '', compiled: undefined }

/** Reads a run file like `readRun`, but compiles its plan only if it differs from the plan of the previous call. */
export function readRunCached(text) {
  const json = JSON.stringify(JSON.parse(text.slice(0, text.indexOf('\n'))).plan)
  const reader = new RunReader()
  if (json === lastPlan.json) reader.compiled = lastPlan.compiled
  reader.push(text)
  const state = reader.finish()
  lastPlan = { json, compiled: state.compiled }
  return state
}
