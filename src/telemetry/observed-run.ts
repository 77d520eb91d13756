import type { RunState } from '../core/log/run-state.ts'
import type { beginRun, ResumeOptions, Run } from '../runtime/run.ts'
import { exportRun, injectTraceContext } from './export-run.ts'
import { readTraceExportSettings } from './export-settings.ts'
import { parsePageAddress } from './page-address.ts'
import { streamToPage } from './page-stream.ts'

export interface PageStreamOptions {
  /** The URL that `dagscope open` printed, including its token. The run is streamed live to that page. */
  page?: string | undefined
}

export interface ObservedRun extends Run {
  /**
   * Resolves once the whole run has been sent to the page and the OTLP receiver, or sending has failed. Never rejects.
   */
  readonly sent: Promise<unknown>
}

/** Starts a run with `launch`, and streams it to `options.page` and the OTLP endpoint if they are configured. */
export function launchObservedRun(
  launch: typeof beginRun,
  state: RunState,
  options: ResumeOptions & PageStreamOptions,
): ObservedRun {
  state.assertNotImported()
  const page = options.page ? parsePageAddress(options.page) : undefined
  const tracing = readTraceExportSettings()
  const run = launch(state, tracing ? { ...options, tools: injectTraceContext(state, options.tools) } : options)
  const pollers = [page && streamToPage(page, state), tracing && exportRun(state, tracing)].filter((poller) => !!poller)
  const closePollers = (): Promise<unknown> => Promise.all(pollers.map((poller) => poller.close()))
  return { ...run, sent: pollers.length > 0 ? run.result.then(closePollers, closePollers) : closePollers() }
}
