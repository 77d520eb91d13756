import { getBodyGraph } from '../../plan/spec.ts'
import type { RunNode } from '../log/run-node.ts'
import type { EventWriter } from './event-writer.ts'
import type { SlotPool } from './slot-pool.ts'
import type { TimerQueue } from './timer-queue.ts'

/** Decides whether nodes may start: it pauses, resumes, single-steps and interrupts the run. */
export class PauseController {
  private interrupted = false
  private stepping = false
  /** The single node that the current debugger step has started. */
  private steppedNode: RunNode | null = null
  private retriedNode: RunNode | null = null
  /** The `seq` of the last event that the user could have seen when resuming the run. */
  private acknowledgedSeq = 0
  private readonly postponedNodes: RunNode[] = []

  constructor(
    private readonly log: EventWriter,
    private readonly slots: SlotPool,
    private readonly timers: TimerQueue,
  ) {}

  get isPaused(): boolean {
    return this.log.state.status === 'paused'
  }

  get isInterrupted(): boolean {
    return this.interrupted
  }

  get isStepping(): boolean {
    return this.stepping
  }

  get mayStart(): boolean {
    return !this.isPaused && !this.interrupted
  }

  pause(reason: 'paused' | 'breakpoint'): void {
    this.stepping = false
    if (!this.isPaused) this.log.logRunEvent({ type: 'run_paused', reason })
  }

  /** Resumes the run. If `isStepping` is true, one node starts, and the run pauses again when a node settles. */
  resume(isStepping: boolean): void {
    const { retriedNode } = this
    this.stepping = isStepping
    this.steppedNode = isStepping && retriedNode && this.slots.isQueued(retriedNode) ? retriedNode : null
    this.slots.setFilter(isStepping ? (node) => this.mayCallInStep(node) : null)
    this.acknowledgedSeq = this.log.seqBeforeStep
    if (!this.isPaused) return
    this.log.logRunEvent({ type: 'run_resumed' })
    // The pause has extended every timeout.
    for (const node of this.timers.listNodes()) this.timers.scheduleTimer(node)
  }

  interrupt(): void {
    this.interrupted = true
  }

  /** Returns whether `node` may start. If not, it is postponed. */
  tryStartNode(node: RunNode): boolean {
    if (!this.mayStartNode(node)) {
      this.postponedNodes.push(node)
      return false
    }
    // A call becomes the stepped node when it acquires a slot. A container does not count as the stepped node.
    if (this.stepping && node.spec.work.kind !== 'call' && !getBodyGraph(node.spec)) this.steppedNode = node
    return true
  }

  /** Returns whether `node` may continue from its breakpoint. */
  tryReleaseNode(node: RunNode): boolean {
    if (!this.mayStartNode(node)) return false
    if (this.stepping && !getBodyGraph(node.spec)) this.steppedNode = node
    return true
  }

  /**
   * Returns whether `leader` is about to be released. If so, the node that was just suspended behind it is released
   * too.
   */
  tryReleaseWith(leader: RunNode): boolean {
    if (this.isPaused || leader.hold!.seq > this.acknowledgedSeq) return false
    this.acknowledgedSeq = this.log.state.events.length
    return true
  }

  takePostponedNodes(): RunNode[] {
    return this.postponedNodes.splice(0)
  }

  /**
   * Returns the `suspendedNodes` that the last resume applies to, and clears its acknowledgement. A node that hit a
   * breakpoint after the command was issued is excluded, because the user has not seen it.
   */
  takeAcknowledgedNodes(suspendedNodes: readonly RunNode[]): RunNode[] {
    const acknowledgedNodes = suspendedNodes.filter(({ hold }) => hold!.seq <= this.acknowledgedSeq)
    this.acknowledgedSeq = 0
    return acknowledgedNodes
  }

  /** Returns the maximum number of suspended nodes to release now. */
  getReleaseLimit(): number {
    if (!this.stepping) return Infinity
    return this.steppedNode ? 0 : 1
  }

  recordCallStart(node: RunNode): void {
    if (this.stepping && node.attempts === 0) this.steppedNode ??= node
  }

  /** Makes `node`, which the user has retried, the node that the next debugger step starts. */
  recordRetry(node: RunNode): void {
    this.retriedNode = node
  }

  recordSettlement(): void {
    if (this.stepping) this.pause('paused')
  }

  private mayStartNode(node: RunNode): boolean {
    return this.mayStart && (!this.stepping || this.steppedNode === null || this.steppedNode === node)
  }

  private mayCallInStep(node: RunNode): boolean {
    return node.attempts > 0 || node.gaveUp || this.steppedNode === null || this.steppedNode === node
  }
}
