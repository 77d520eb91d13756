export interface TaskContext {
  /** Aborted when the user presses Cancel. */
  signal: AbortSignal
  /** Reports the completed fraction of the task, from 0 to 1, if known. */
  reportProgress(progress: number): void
}

const SLICE_MS = 16

let sliceDeadline = 0

/**
 * Returns whether the current time slice has expired. Long tasks on the main thread poll this, and then await
 * `yieldToEventLoop`.
 */
export function isSliceExpired(): boolean {
  return performance.now() > sliceDeadline
}

/**
 * Yields for rendering and input, then starts a new time slice. Uses a `MessageChannel`, because a hidden tab's timers
 * are throttled to once per second.
 */
export async function yieldToEventLoop(): Promise<void> {
  const { port1, port2 } = new MessageChannel()
  await new Promise((resolve) => {
    port1.addEventListener('message', resolve)
    port1.start()
    port2.postMessage(null)
  })
  port1.close()
  sliceDeadline = performance.now() + SLICE_MS
}

/** Maps `items` with `transform` in time slices. Reports progress to `task`, and throws if it is aborted. */
export async function mapInSlices<Item, Result>(
  items: readonly Item[],
  transform: (item: Item, index: number) => Result,
  task?: TaskContext,
): Promise<Result[]> {
  const results: Result[] = []
  for (let index = 0; index < items.length; index++) {
    results.push(transform(items[index]!, index))
    if (index % 32 < 31 || !isSliceExpired()) continue
    task?.reportProgress(index / items.length)
    await yieldToEventLoop()
    task?.signal.throwIfAborted()
  }
  return results
}
