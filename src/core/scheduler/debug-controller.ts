import { BadInputError } from '../../plan/expressions/path.ts'
import type { RunNode } from '../log/run-node.ts'
import type { BreakpointController } from './breakpoint-controller.ts'
import type { Act } from './breakpoints.ts'
import type { CallStarter } from './call-starter.ts'
import type { EventWriter } from './event-writer.ts'
import type { FailureHandler } from './failure-handler.ts'
import { createCallParams } from './next-call.ts'
import type { NodeSettler } from './node-settler.ts'
import type { NodeStarter } from './node-starter.ts'
import type { PauseController } from './pause-controller.ts'
import type { QueueController } from './queue-controller.ts'
import type { ResultHandler } from './result-handler.ts'
import type { SlotPool } from './slot-pool.ts'

/** Applies the user's interventions on suspended nodes, and continues the nodes that a pause delayed. */
export class DebugController {
  constructor(
    private readonly log: EventWriter,
    private readonly slots: SlotPool,
    private readonly queues: QueueController,
    private readonly pauses: PauseController,
    private readonly settler: NodeSettler,
    private readonly breakpoints: BreakpointController,
    private readonly failures: FailureHandler,
    private readonly results: ResultHandler,
    private readonly callStarter: CallStarter,
    private readonly nodeStarter: NodeStarter,
  ) {}

  /**
   * Logs and applies the user's `intervention` on a `node` that is suspended at a breakpoint. Throws, changing nothing,
   * if it is not applicable.
   */
  applyIntervention(node: RunNode, intervention: Act): void {
    const { kind, ...fields } = intervention
    assertInterventionApplies(node, kind)
    this.pauses.pause('breakpoint')
    this.log.logNodeEvent(node, { type: 'node_acted', act: kind, ...fields })
    if (kind !== 'retry') return this.results.settleByIntervention(node)
    this.queues.enqueueCall(node)
    this.pauses.recordRetry(node)
  }

  /**
   * Applies changed pins and breakpoints, and starts the nodes that a pause delayed. Nodes at breakpoints go first, so
   * that their calls start before another node hits a breakpoint.
   */
  continueExecution(): void {
    const { breakpoints, pauses } = this
    const { state } = this.log
    if (state.pins !== state.header.pins)
      for (const node of state.nodes) if (this.isAwaitingFirstCall(node)) this.settler.settleIfPinned(node)
    const dequeuedNodes = breakpoints.isActive ? breakpoints.dequeueMatchingNodes() : []
    const waitingNodes = [...dequeuedNodes, ...pauses.takePostponedNodes()]
    const suspendedNodes = breakpoints.listSuspendedNodes()
    const acknowledgedNodes = pauses.takeAcknowledgedNodes(suspendedNodes)
    for (const node of acknowledgedNodes.slice(0, pauses.getReleaseLimit()))
      if (node.hold && !state.abortedBy && pauses.tryReleaseNode(node)) this.releaseNode(node)
    if (acknowledgedNodes.length > 0) this.callStarter.startCalls()
    if (acknowledgedNodes.length < suspendedNodes.length && !pauses.isStepping) pauses.pause('breakpoint')
    for (const node of waitingNodes) if (!node.settled && !state.abortedBy) this.nodeStarter.requestStart(node)
  }

  /** Returns whether `node` is past the pin check in `startNode` and has not made a call yet. */
  private isAwaitingFirstCall(node: RunNode): boolean {
    const { attempts, gaveUp, phase } = node
    if (attempts > 0 || gaveUp) return false
    return this.slots.isQueued(node) || (phase !== null && phase !== 'wave' && phase !== 'held')
  }

  /** Continues a suspended `node` from the point at which it hit the breakpoint. */
  private releaseNode(node: RunNode): void {
    const { at, output = null, reason, error, cause, made_up: madeUp, note, added } = node.hold!
    if (at === 'before') this.nodeStarter.startNode(node)
    else if (at === 'result') this.results.settleWithResult(node, output, { madeUp, note, added })
    else this.failures.applyFallback(node, reason!, error!, cause)
  }
}

function assertInterventionApplies(node: RunNode, kind: Act['kind']): void {
  const { id, hold, spec } = node
  const isCall = spec.work.kind === 'call'
  if (!hold) throw new BadInputError(`"${id}" is not held at a breakpoint.`)
  if (kind === 'params' && !isCall && !(spec.work.kind === 'approval' && hold.at === 'before'))
    throw new BadInputError(`"${id}" has no pending call, so its params cannot be changed.`)
  if (kind !== 'retry') return
  if (!isCall) throw new BadInputError(`"${id}" makes no call, so it cannot be retried.`)
  if (hold.at === 'before') throw new BadInputError(`"${id}" has not run yet, so it cannot be retried.`)
  // Throws if the node's params cannot be resolved.
  createCallParams(node)
}
