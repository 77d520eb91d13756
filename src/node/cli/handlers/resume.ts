import { resumeRun } from '../../../runtime/run.ts'
import { lockRunFile } from '../../store/run-file-lock.ts'
import { createRunFileStore, openRunFileForAppend } from '../../store/run-file-store.ts'
import { executeRun } from '../execution/execute-run.ts'
import { assertResumeAccess } from '../execution/resume-access.ts'
import { assertRunToolsAvailable, createRunOptions } from '../execution/run-options.ts'
import { parseAccessFlags } from '../inputs/access-flags.ts'
import { parseDecisionFlags, type DecisionFlags } from '../inputs/decision-flags.ts'
import { loadRunToResume } from '../inputs/load-run.ts'
import { loadTools, type CommonFlags } from '../inputs/load-tools.ts'
import { CommandError, withWriteError } from '../terminal/command-error.ts'
import { printWarning } from '../terminal/output.ts'
import { printRunReport } from '../terminal/run-report.ts'

export async function handleResumeCommand(file: string, flags: CommonFlags & DecisionFlags): Promise<number> {
  if (file === '-') throw new CommandError('resume requires a file, not "-", because it appends to the file.')
  const userTools = await loadTools(flags)
  const options = await createRunOptions(flags, userTools)
  await withWriteError(file, () => lockRunFile(file))
  const { state, isTruncated } = await loadRunToResume(file)
  const decisions = parseDecisionFlags(flags, state)
  if (state.ended) {
    printWarning(`${file}: this run has already ended, so nothing was run.`)
    return printRunReport(state, flags.json)
  }
  // `dagscope attach` writes `run_paused` only if the Temporal workflow closed before the run ended.
  if (state.header.workflow !== undefined && !state.events.some(({ type }) => type === 'run_paused'))
    throw new CommandError(
      `${file} is a copy of a run on Temporal, whose calls a resume would repeat. Use "dagscope attach ${state.header.workflow}".`,
    )
  assertRunToolsAvailable(file, state, options)
  assertResumeAccess(state, parseAccessFlags(flags), Object.keys(userTools))
  const store = await withWriteError(file, () => createRunFileStore(openRunFileForAppend(file, isTruncated), state))
  const decidedNodes = new Set(decisions.values().map(({ node }) => node))
  return executeRun(state, { ...options, store, decidedNodes }, decisions, resumeRun, file, flags)
}
