import type { RunState } from '../../../core/log/run-state.ts'
import { beginRun, type ResumeOptions, type resumeRun } from '../../../runtime/run.ts'
import { StoreError } from '../../../runtime/session.ts'
import type { Answer } from '../../../runtime/tool.ts'
import { launchObservedRun, type PageStreamOptions } from '../../../telemetry/observed-run.ts'
import { createRunFileStore } from '../../store/run-file-store.ts'
import { formatAccessArgs } from '../inputs/access-flags.ts'
import { formatToolArgs } from '../inputs/builtin-tool-flags.ts'
import type { CommonFlags } from '../inputs/load-tools.ts'
import { CommandError, EXIT_CODES } from '../terminal/command-error.ts'
import { printWarning, quoteShellArg } from '../terminal/output.ts'
import { ProgressDisplay } from '../terminal/progress-display.ts'
import { createQuestionHandler, formatPendingQuestions } from '../terminal/prompts.ts'
import { printRunReport } from '../terminal/run-report.ts'
import { openOutputFile, type OutputFlags } from './output-file.ts'

/**
 * Executes a new run and returns the exit code. `inputs` maps a description to each file that `--out` must not
 * overwrite.
 */
export async function startLocalRun(
  state: RunState,
  options: ResumeOptions,
  flags: OutputFlags,
  inputs: Record<string, string | undefined>,
): Promise<number> {
  const descriptor = await openOutputFile(flags, inputs)
  const store = descriptor === undefined ? undefined : createRunFileStore(descriptor, state)
  return executeRun(state, { ...options, store }, new Map(), beginRun, flags.out, flags)
}

/** Runs `state` with progress and prompts on the terminal, and returns the exit code. */
export async function executeRun(
  state: RunState,
  options: ResumeOptions,
  decisions: ReadonlyMap<string, Answer>,
  launchRun: typeof resumeRun,
  file: string | undefined,
  flags: CommonFlags & PageStreamOptions,
): Promise<number> {
  const progress = new ProgressDisplay(state)
  const usesSimulatedAnswers = state.header.mode === 'simulated' && decisions.size === 0
  const run = launchObservedRun(launchRun, state, {
    ...options,
    page: flags.page,
    ask: usesSimulatedAnswers ? undefined : createQuestionHandler(decisions, progress),
  })
  let interrupted = false
  const handleInterrupt = (): void => {
    interrupted = true
    // Without a run file the run cannot be resumed, so it is stopped instead of paused.
    if (file) run.interrupt()
    else run.stop()
  }
  process.once('SIGINT', handleInterrupt).once('SIGTERM', handleInterrupt)
  progress.show()
  try {
    await run.result
  } catch (error) {
    throw error instanceof StoreError
      ? new CommandError(`${file}: ${error.message}.\n${formatResumeHint(file, flags)}`, EXIT_CODES.failed)
      : error
  } finally {
    progress.hide()
    await run.sent
  }
  const exitCode = await printRunReport(state, flags.json)
  if (!state.ended) printWarning(`${formatPendingQuestions(state)}\n${formatResumeHint(file, flags)}`.trim())
  return interrupted ? EXIT_CODES.interrupted : state.ended ? exitCode : EXIT_CODES.paused
}

/**
 * Formats the `dagscope resume` command. It repeats the tool and model flags, because a run file does not record them.
 */
function formatResumeHint(
  file: string | undefined,
  { tools, model, provider, baseUrl, ...flags }: CommonFlags,
): string {
  if (!file) return 'The run was not saved. Add --out RUN to be able to resume it.'
  const modelAndToolArgs = Object.entries({ tools, model, provider, 'base-url': baseUrl }).flatMap(([flag, value]) =>
    value ? [`--${flag}`, value] : [],
  )
  return `To resume, run: dagscope resume ${[file, ...modelAndToolArgs, ...formatToolArgs(flags), ...formatAccessArgs(flags)].map(quoteShellArg).join(' ')}`
}
