const LOCK_PREFIX = 'dagscope-run-'
/** Carries no data. A message means that a tab has taken or released a run's lock. */
export const RUN_LOCK_CHANNEL = 'dagscope-run-locks'

function announceLockChange(): void {
  const channel = new BroadcastChannel(RUN_LOCK_CHANNEL)
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel has no target origin
  channel.postMessage(null)
  channel.close()
}

/**
 * Runs `task` as the only writer of run `runId`, or throws if another tab holds the lock. The browser releases the lock
 * of a closed tab. Without Web Locks (plain HTTP), the database still rejects a second writer.
 */
export async function withRunLock(runId: string, task: () => Promise<void>): Promise<void> {
  if (!navigator.locks) return task()
  try {
    await navigator.locks.request(LOCK_PREFIX + runId, { ifAvailable: true }, (lock) => {
      if (!lock) throw new Error('This run is still in progress in another tab.')
      announceLockChange()
      return task()
    })
  } finally {
    announceLockChange()
  }
}

/** Returns the ids of the runs that any tab is hosting, including this tab. */
export async function listHostedRunIds(): Promise<Set<string>> {
  const { held = [] } = (await navigator.locks?.query()) ?? {}
  return new Set(held.flatMap(({ name }) => (name?.startsWith(LOCK_PREFIX) ? name.slice(LOCK_PREFIX.length) : [])))
}
