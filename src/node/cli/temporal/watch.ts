import { setTimeout as sleep } from 'node:timers/promises'
import type { RunState } from '../../../core/log/run-state.ts'
import { getErrorMessage } from '../../../runtime/thrown.ts'
import type { PageStreamOptions } from '../../../telemetry/observed-run.ts'
import { parsePageAddress } from '../../../telemetry/page-address.ts'
import { streamToPage } from '../../../telemetry/page-stream.ts'
import { createRunFileStore } from '../../store/run-file-store.ts'
import type { RemoteRun } from '../../temporal/remote-run.ts'
import type { OutputFlags } from '../execution/output-file.ts'
import { CommandError, EXIT_CODES } from '../terminal/command-error.ts'
import { printWarning, quoteShellArg } from '../terminal/output.ts'
import { ProgressDisplay } from '../terminal/progress-display.ts'
import { createQuestionHandler, formatPendingQuestions } from '../terminal/prompts.ts'
import { printRunReport } from '../terminal/run-report.ts'
import { formatClusterArgs, type ClusterFlags } from './cluster-flags.ts'
import { RemoteQuestions } from './remote-questions.ts'

export interface WatchFlags extends OutputFlags, ClusterFlags, PageStreamOptions {
  wait?: boolean
}

/** The poll interval backs off from `min` to `max` while there are no new events. */
const POLL_INTERVAL_MS = { min: 100, max: 2000 }

export function formatAttachCommand(id: string, flags: ClusterFlags): string {
  const args = formatClusterArgs({ ...flags, taskQueue: undefined })
  return `dagscope attach ${[...args, ...(id.startsWith('-') ? ['--'] : []), id].map(quoteShellArg).join(' ')}`
}

/** Streams `run` to the terminal, the file `descriptor` and the page. Returns the same exit code as a local run. */
export async function watchRemoteRun(
  run: RemoteRun,
  descriptor: number | undefined,
  flags: WatchFlags,
): Promise<number> {
  const attachHint = `The run continues. To reattach, run: ${formatAttachCommand(run.id, flags)}`
  const interrupted = new Promise<null>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => resolve(null))
  })
  const state = await Promise.race([run.syncState(), interrupted])
  if (!state) throw new CommandError(attachHint, EXIT_CODES.interrupted)

  const writeNewEvents = createIncrementalWriter(state, descriptor, flags.out, attachHint)
  const progress = new ProgressDisplay(state, Date.now() - Date.parse(state.header.started))
  const questions = new RemoteQuestions(state, run, createQuestionHandler(new Map(), progress))
  const page = flags.page === undefined ? undefined : streamToPage(parsePageAddress(flags.page), state)

  async function pollRun(runState: RunState): Promise<'ended' | 'terminated' | 'waiting'> {
    for (let delayMs = POLL_INTERVAL_MS.min, wasClosed = false; ;) {
      writeNewEvents()
      if (runState.ended) return 'ended'
      if (wasClosed) return 'terminated'
      if ((await questions.promptAndCheckBlocked()) && !flags.wait && !run.closed) return 'waiting'
      await Promise.race([sleep(delayMs), run.closing])
      const { length } = runState.events
      wasClosed = run.closed !== undefined
      await run.syncState()
      delayMs = runState.events.length > length ? POLL_INTERVAL_MS.min : Math.min(delayMs * 1.5, POLL_INTERVAL_MS.max)
    }
  }

  progress.show()
  const outcome = await Promise.race([pollRun(state), interrupted]).finally(() => {
    questions.cancelPrompts()
    progress.hide()
  })
  if (outcome !== 'ended') applyPauseEvent(state, outcome === 'waiting' ? outcome : 'interrupted')
  // `run_paused` is saved only if the workflow closed before the run ended. It allows `dagscope resume` to continue the
  // run.
  if (outcome === 'terminated') writeNewEvents()
  await page?.close()
  const exitCode = await printRunReport(state, flags.json)
  if (outcome === 'ended') return exitCode
  if (outcome !== 'terminated') {
    printWarning(`${formatPendingQuestions(state)}\n${attachHint}`.trim())
    return outcome ? EXIT_CODES.paused : EXIT_CODES.interrupted
  }
  const { out = 'RUN' } = flags
  const saveHint = flags.out ? '' : `${formatAttachCommand(run.id, flags).replace('attach', 'attach --out RUN')}, then `
  printWarning(`Temporal ended the run early: ${run.closed!.reason ?? 'see its history.'}`)
  printWarning(
    `Finish it on this machine with: ${saveHint}dagscope resume ${quoteShellArg(out)} and the workers' tool flags`,
  )
  return EXIT_CODES.failed
}

/** Applies `run_paused` to `state`, so that the report matches that of a paused local run. */
function applyPauseEvent(state: RunState, reason: 'waiting' | 'interrupted'): void {
  state.applyEvent({ seq: state.events.length + 1, t: state.time, type: 'run_paused', reason })
}

/** Returns a function that appends the unwritten events of `state` to the file `descriptor`. */
function createIncrementalWriter(
  state: RunState,
  descriptor: number | undefined,
  name: string | undefined,
  attachHint: string,
): () => void {
  if (descriptor === undefined) return () => {}
  const store = createRunFileStore(descriptor, { header: state.header, events: [] })
  let savedEventCount: number | undefined
  return () => {
    try {
      if (savedEventCount === undefined) store.begin(state.header)
      store.append(state.events.slice(savedEventCount))
      savedEventCount = state.events.length
    } catch (error) {
      throw new CommandError(`Cannot write ${name}: ${getErrorMessage(error)}.\n${attachHint}`, EXIT_CODES.failed)
    }
  }
}
