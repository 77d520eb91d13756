import { roundMs } from '../../plan/values/duration.ts'
import type { RunNode } from '../log/run-node.ts'
import type { EventWriter } from './event-writer.ts'
import type { SlotPool } from './slot-pool.ts'
import type { StallTracker } from './stalls.ts'

/** Computes the due times of a node's timers. A timeout excludes pauses, waits for a decision, and thread stalls. */
export class DeadlineCalculator {
  constructor(
    private readonly log: EventWriter,
    private readonly stalls: StallTracker,
    private readonly slots: SlotPool,
  ) {}

  /** Returns the run time at which the node's `timeout` expires, or Infinity. */
  getDeadline(node: RunNode): number {
    const { spec, startedAt, gaveUp, phase } = node
    if (spec.timeout === null || startedAt === null || gaveUp || phase === 'cut_off') return Infinity
    const { pauses } = this.log.state
    const start = node.retriedAt ?? startedAt
    let excludedMs = pauses.measureBetween(start, this.log.now)
    for (const { from, to } of node.suspensions)
      if (from >= start) excludedMs += to - from - pauses.measureBetween(from, to)
    excludedMs += phase === 'children' ? this.measureStallsOfCalls(node) : this.stalls.measureSince(start)
    return roundMs(start + spec.timeout + excludedMs)
  }

  /** Returns the run time at which the node's attempt times out or its delay or backoff ends, or Infinity. */
  getPhaseEnd(node: RunNode): number {
    const since = node.since!
    if (isCalling(node)) {
      const excludedMs = this.log.state.pauses.measureBetween(since, this.log.now) + this.stalls.measureSince(since)
      return roundMs(since + node.spec.attemptTimeout + excludedMs)
    }
    if (node.until === null || this.slots.isQueued(node)) return Infinity
    // The `delay` of a race member acts as a timeout on the other members, so stalls extend it.
    return node.phase === 'delay' && node.race ? roundMs(node.until + this.measureStallsOfCalls(node)) : node.until
  }

  /**
   * Returns the milliseconds of stalls that may have delayed an in-flight call among the children of `node`, or else in
   * its race.
   */
  private measureStallsOfCalls(node: RunNode): number {
    if (this.stalls.isEmpty) return 0
    const awaited = node.phase === 'children' ? [node] : node.race!.members
    return this.stalls.measureSince(Math.max(node.since!, findEarliestCallStart(awaited)))
  }
}

function isCalling({ phase }: RunNode): boolean {
  return phase === 'call' || phase === 'fallback'
}

function findEarliestCallStart(nodes: readonly RunNode[]): number {
  let earliest = Infinity
  for (const node of nodes) {
    if (isCalling(node)) earliest = Math.min(earliest, node.since!)
    else if (node.phase === 'children') earliest = Math.min(earliest, findEarliestCallStart(node.listChildren()))
  }
  return earliest
}
