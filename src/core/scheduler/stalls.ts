/** Bounds the extension of a timeout while tools keep blocking the thread. I/O is polled between stalls. */
const MAX_COUNTED_STALLS = 10

/** Tracks the periods in which the thread was blocked, so that no call could send its request or deliver its result. */
export class StallTracker {
  private readonly list: { endedAt: number; durationMs: number }[] = []

  get isEmpty(): boolean {
    return this.list.length === 0
  }

  recordStall(endedAt: number, durationMs: number): void {
    this.list.push({ endedAt, durationMs })
  }

  /** Returns the total milliseconds of the longest `MAX_COUNTED_STALLS` stalls since the run time `from`. */
  measureSince(from: number): number {
    const { list } = this
    if (list.length === 0 || list.at(-1)!.endedAt <= from) return 0
    return list
      .slice(list.findLastIndex(({ endedAt }) => endedAt <= from) + 1)
      .map(({ endedAt, durationMs }) => Math.min(durationMs, endedAt - from))
      .toSorted((a, b) => b - a)
      .slice(0, MAX_COUNTED_STALLS)
      .reduce((sum, durationMs) => sum + durationMs, 0)
  }
}
