import type { RunState } from '../../core/log/run-state.ts'
import type { ImportEntry } from '../shared/import-entry.ts'
import { createRunEntry } from './run-entry.ts'
import { readRun, serializeRunLines } from './run-file.ts'

export function importRunFile(text: string): ImportEntry[] {
  return [createRunEntry('', () => ({ state: readRun(text), changes: [] }))]
}

export function exportRunFile(run: RunState): string[] {
  return serializeRunLines(run)
}
