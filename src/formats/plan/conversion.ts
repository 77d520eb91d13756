import { removeEarlierTurns } from '../../plan/earlier-turns.ts'
import type { JsonObject } from '../../plan/values/json.ts'
import type { ImportEntry } from '../shared/import-entry.ts'
import { readPlan, writePlan } from './plan-file.ts'

export function importPlanFile(text: string): ImportEntry[] {
  return [{ title: '', readPlan: (options) => readPlan(text, options) }]
}

/** Serializes `draft` as YAML, without the earlier conversation turns in its input. */
export function exportPlanFile(draft: JsonObject): string[] {
  return [writePlan(removeEarlierTurns(draft))]
}
