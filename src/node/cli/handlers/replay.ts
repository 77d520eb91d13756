import { loadRun } from '../inputs/load-run.ts'
import type { CommonFlags } from '../inputs/load-tools.ts'
import { printRunReport } from '../terminal/run-report.ts'

export async function handleReplayCommand(file: string, { at, json }: CommonFlags & { at?: number }): Promise<number> {
  return printRunReport((await loadRun(file, at)).state, json, at)
}
