import type { Page } from '@playwright/test'
import { browser } from './harness.ts'

export interface ActionCost {
  /** The wall-clock duration in milliseconds. */
  wallMs: number
  /** The CPU time of each main-thread task in milliseconds, in descending order. */
  tasks: number[]
}

interface TraceEvent {
  name: string
  pid: number
  tid: number
  tdur?: number
  args: { name?: string }
}

/** Tracing continues for this long after an action, to include deferred work such as a save. */
const SETTLE_MS = 150

export async function measureAction(page: Page, action: () => Promise<unknown>): Promise<ActionCost> {
  await browser.startTracing(page, { categories: ['toplevel'] })
  const start = performance.now()
  await action()
  const wallMs = performance.now() - start
  await page.evaluate((ms) => new Promise((resolve) => setTimeout(resolve, ms)), SETTLE_MS)
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents
  const getThreadKey = ({ pid, tid }: TraceEvent): string => `${pid} ${tid}`
  const mainThreads = new Set(events.filter(({ args }) => args?.name === 'CrRendererMain').map(getThreadKey))
  const tasks = events
    .filter((event) => event.name === 'ThreadControllerImpl::RunTask' && mainThreads.has(getThreadKey(event)))
    .map(({ tdur = 0 }) => tdur / 1000)
  if (tasks.length === 0) throw new Error('The trace has no task on the renderer main thread.')
  return { wallMs, tasks: tasks.toSorted((a, b) => b - a) }
}
