const POLL_INTERVAL_MS = 50

export interface LogPoller {
  /** Stops polling, and flushes the remaining events. */
  close(): Promise<void>
}

/**
 * Calls `flush` every `POLL_INTERVAL_MS`, never concurrently, and once more on `close`. Polling from a timer means that
 * the scheduler does no export work and never waits for it.
 */
export function startLogPoller(flush: (isFinal: boolean) => Promise<void>): LogPoller {
  let pendingFlush: Promise<void> | undefined
  const timer = setInterval(
    () => (pendingFlush ??= flush(false).finally(() => (pendingFlush = undefined))),
    POLL_INTERVAL_MS,
  )
  // In Node.js, the timer must not keep the process alive.
  timer.unref?.()
  return {
    async close() {
      clearInterval(timer)
      await pendingFlush
      await flush(true)
    },
  }
}
