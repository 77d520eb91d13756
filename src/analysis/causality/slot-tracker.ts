import type { NodeEvent } from '../../core/log/events.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import type { CallQueue } from '../../core/scheduler/call-queue.ts'
import { LimitedQueues } from '../../core/scheduler/limited-queues.ts'
import type { PlanSettings } from '../../plan/schema.ts'
import { fillTemplate } from '../../plan/expressions/template.ts'

/** A FIFO queue of the events that released slots at one run time. */
class SlotReleaseQueue {
  private t = -1
  /** The entries from `nextIndex` on are the unconsumed releases at the time `t`. */
  private readonly seqs: number[] = []
  private nextIndex = 0

  add({ t, seq }: NodeEvent): void {
    if (t !== this.t) this.nextIndex = this.seqs.length
    this.t = t
    this.seqs.push(seq)
  }

  takeSeq(t: number): number {
    return t === this.t ? this.seqs[Math.min(this.nextIndex++, this.seqs.length - 1)]! : 0
  }
}

const CALL_END_EVENT_TYPES: readonly string[] = [
  'node_settled',
  'node_held',
  'attempt_failed',
  'gave_up',
  'attempt_cut_off',
]

/** Reconstructs from a log which call released the slot that each queued call acquired. */
export class SlotTracker {
  private readonly limits: LimitedQueues
  /** By node ordinal, for a call in flight: its queue, or null if its tool has no limits. */
  private readonly holders: (CallQueue | null | undefined)[] = []
  private readonly releases = new SlotReleaseQueue()
  private readonly releasesByQueue = new Map<CallQueue, SlotReleaseQueue>()

  constructor(settings: PlanSettings | undefined) {
    this.limits = new LimitedQueues(settings)
  }

  /**
   * Records a call start. Returns the `seq` that released its slot, or 0 if it did not wait or was delayed by a rate
   * limit or a server.
   */
  recordCallStart(node: RunNode, event: NodeEvent, waited: boolean): number {
    const queue = this.limits.isEmpty ? undefined : this.findCallQueue(node, event)
    const wasRateLimited = queue !== undefined && queue.getNextStartTime() >= event.t
    queue?.recordStart(event.t)
    // Fill the gaps, so that `holders` stays a dense array.
    while (this.holders.length < node.ordinal) this.holders.push(undefined)
    this.holders[node.ordinal] = queue ?? null
    if (!waited || wasRateLimited) return 0
    return (queue && this.releasesByQueue.get(queue)?.takeSeq(event.t)) || this.releases.takeSeq(event.t)
  }

  /** Releases the node's slot if it has one and `event` ends its call. */
  recordCallEnd({ ordinal }: RunNode, event: NodeEvent): void {
    const queue = this.holders[ordinal]
    if (queue === undefined || !CALL_END_EVENT_TYPES.includes(event.type)) return
    this.holders[ordinal] = undefined
    this.releases.add(event)
    if (!queue) return
    if (!this.releasesByQueue.has(queue)) this.releasesByQueue.set(queue, new SlotReleaseQueue())
    this.releasesByQueue.get(queue)!.add(event)
  }

  private findCallQueue(
    { spec: { work, fallback, params }, scope }: RunNode,
    { type }: NodeEvent,
  ): CallQueue | undefined {
    const call = type === 'fallback_started' ? fallback : work.kind === 'call' ? { tool: work.tool, params } : null
    if (!call?.tool) return undefined
    return this.limits.findQueue(call.tool, call.tool === 'think' ? fillTemplate(call.params, scope) : null)
  }
}
