import type { RunNode } from '../log/run-node.ts'
import { clearArray } from '../../plan/values/clear-array.ts'
import type { EventWriter } from './event-writer.ts'
import { createCallParams } from './next-call.ts'
import type { SlotPool } from './slot-pool.ts'
import type { TimerQueue } from './timer-queue.ts'
import type { WaveGates } from './waves.ts'

/** Queues nodes for a slot or a wave, and logs those that are still waiting at the end of the step. */
export class QueueController {
  private readonly newlyQueued: RunNode[] = []

  constructor(
    private readonly log: EventWriter,
    private readonly slots: SlotPool,
    private readonly timers: TimerQueue,
    private readonly waves: WaveGates | null,
  ) {}

  /** Queues the next attempt or the fallback call of `node`. Throws if its params cannot be resolved. */
  enqueueCall(node: RunNode): void {
    this.slots.enqueue(node, createCallParams(node))
    this.newlyQueued.push(node)
    if (node.startedAt !== null) this.timers.scheduleTimer(node)
  }

  /**
   * Queues `node` at its wave gate. The gate is checked after the step's other results are propagated, since they may
   * complete earlier levels.
   */
  enqueueForWave(node: RunNode): void {
    this.waves!.blockNode(node)
    this.newlyQueued.push(node)
  }

  /** Logs `node_waiting` for each node that was queued since the last call and has not started. */
  logWaitingNodes(): void {
    const { log } = this
    for (const node of this.newlyQueued) {
      const wait = this.slots.isQueued(node) ? 'queue' : this.waves?.isBlocked(node) ? 'wave' : null
      if (wait && wait !== node.phase)
        log.state.applyNodeEvent(node, { seq: log.nextSeq, t: log.now, type: 'node_waiting', node: node.id, for: wait })
    }
    clearArray(this.newlyQueued)
  }
}
