import type { BreakpointHit } from '../log/events.ts'
import type { RunNode } from '../log/run-node.ts'
import { BreakpointSet, listBreakpointIds } from './breakpoints.ts'
import type { EventWriter } from './event-writer.ts'
import type { NodeSettler } from './node-settler.ts'
import type { PauseController } from './pause-controller.ts'
import type { SlotPool } from './slot-pool.ts'

/** Suspends nodes at breakpoints. */
export class BreakpointController {
  private active = false
  private breakpoints = new BreakpointSet([])
  private target: string | null = null
  private suspendedNodes: RunNode[]

  constructor(
    private readonly log: EventWriter,
    private readonly slots: SlotPool,
    private readonly pauses: PauseController,
    private readonly settler: NodeSettler,
  ) {
    const { events, nodes } = log.state
    this.suspendedNodes = events.length ? nodes.filter(({ hold }) => hold) : []
    this.refreshState()
  }

  /** False while no node can be suspended, which lets the caller skip all breakpoint checks. */
  get isActive(): boolean {
    return this.active
  }

  setBreakpoints(breakpoints: BreakpointSet): void {
    this.breakpoints = breakpoints
    this.refreshState()
  }

  setRunToTarget(id: string): void {
    this.target = id
    this.refreshState()
  }

  private refreshState(): void {
    this.suspendedNodes = this.suspendedNodes.filter(({ hold }) => hold)
    this.active = !this.breakpoints.isEmpty || this.target !== null || this.suspendedNodes.length > 0
  }

  /** Returns the suspended nodes in order of suspension. */
  listSuspendedNodes(): RunNode[] {
    this.refreshState()
    return this.suspendedNodes.toSorted((a, b) => a.hold!.seq - b.hold!.seq)
  }

  /** Suspends `node` and pauses the run if a breakpoint matches `candidate`. Returns whether `node` was suspended. */
  suspendIfHit(node: RunNode, candidate: BreakpointHit): boolean {
    const directHit = this.findHit(node, candidate)
    const leader = !directHit && candidate.at === 'result' ? findRaceLeader(node) : undefined
    const hold = leader ? candidate : directHit
    if (!hold) return false
    if (this.isTarget(node, candidate)) this.target = null
    this.settler.releaseResources(node)
    this.log.logNodeEvent(node, { type: 'node_held', ...hold })
    if (hold.reason) this.settler.cancelChildren(node, hold.reason)
    if (!this.suspendedNodes.includes(node)) this.suspendedNodes.push(node)
    if (!leader || !this.pauses.tryReleaseWith(leader)) this.pauses.pause('breakpoint')
    return true
  }

  /** Dequeues and returns the nodes that match a `before` breakpoint set after they were queued. */
  dequeueMatchingNodes(): RunNode[] {
    const dequeued = this.log.state.nodes.filter(
      (node) =>
        this.slots.isQueued(node) &&
        node.attempts === 0 &&
        !node.gaveUp &&
        !node.wasHeld &&
        this.findHit(node, { at: 'before' }),
    )
    for (const node of dequeued) this.slots.dequeue(node)
    return dequeued
  }

  private findHit(node: RunNode, candidate: BreakpointHit): BreakpointHit | null {
    return this.isTarget(node, candidate) ? candidate : this.breakpoints.findHit(node, candidate)
  }

  private isTarget(node: RunNode, { at }: BreakpointHit): boolean {
    return at === 'before' && this.target !== null && listBreakpointIds(node).includes(this.target)
  }
}

/**
 * Returns the member of the node's race that is suspended with a result. Later results wait behind it, which preserves
 * their order.
 */
function findRaceLeader({ race }: RunNode): RunNode | undefined {
  return race?.members.find(({ hold }) => hold?.at === 'result')
}
