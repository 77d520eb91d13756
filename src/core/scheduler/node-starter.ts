import { getBadInputMessage } from '../../plan/expressions/path.ts'
import { roundMs } from '../../plan/values/duration.ts'
import { computeOutput } from '../log/node-values.ts'
import { findPin } from '../log/pins.ts'
import type { RunNode } from '../log/run-node.ts'
import type { BreakpointController } from './breakpoint-controller.ts'
import type { ContainerController } from './containers.ts'
import type { DeferredWork } from './deferred-work.ts'
import type { EventWriter } from './event-writer.ts'
import type { FailureHandler } from './failure-handler.ts'
import type { NodeSettler } from './node-settler.ts'
import type { PauseController } from './pause-controller.ts'
import type { QuestionController } from './questions.ts'
import type { QueueController } from './queue-controller.ts'
import type { ResultHandler } from './result-handler.ts'
import type { TimerQueue } from './timer-queue.ts'

/** Takes a ready node through its delay, any pause and any breakpoint, and then starts its work. */
export class NodeStarter {
  constructor(
    private readonly log: EventWriter,
    private readonly deferred: DeferredWork,
    private readonly timers: TimerQueue,
    private readonly queues: QueueController,
    private readonly pauses: PauseController,
    private readonly settler: NodeSettler,
    private readonly breakpoints: BreakpointController,
    private readonly failures: FailureHandler,
    private readonly results: ResultHandler,
    private readonly questions: QuestionController,
    private readonly containers: ContainerController,
  ) {}

  /** Calls `requestStart` for `node` once its `delay` has elapsed. A pinned node has no delay. */
  requestStartAfterDelay(node: RunNode): void {
    if (node.spec.delay === 0 || findPin(this.log.state.pins, node.id) !== undefined) this.requestStart(node)
    else this.startDelay(node)
  }

  /** Starts `node`, unless the step is over its evaluation budget, the run is paused or a breakpoint matches. */
  requestStart(node: RunNode): void {
    if (this.deferred.isOverBudget) return this.deferred.deferTask({ type: 'start', node })
    if (!this.pauses.tryStartNode(node)) return
    if (!this.breakpoints.isActive || !this.breakpoints.suspendIfHit(node, { at: 'before' })) this.startNode(node)
  }

  /** Starts the work of `node`, or settles it if it is pinned. Does not check breakpoints. */
  startNode(node: RunNode): void {
    if (this.settler.settleIfPinned(node)) return
    // The delay was skipped because of a pin that has since been removed.
    if (node.spec.delay > 0 && !node.wasDelayed) return this.startDelay(node)
    try {
      this.startWork(node)
    } catch (error) {
      this.failures.handleFinalFailure(node, 'bad_input', getBadInputMessage(error))
    }
  }

  private startWork(node: RunNode): void {
    const { work } = node.spec
    switch (work.kind) {
      case 'call':
        return this.queues.enqueueCall(node)
      case 'compute':
        return this.results.handleSuccess(node, computeOutput(node, work))
      case 'approval':
        return this.questions.requestApproval(node)
      case 'group':
      case 'for_each':
      case 'repeat':
        return this.containers.expandContainer(node)
      default:
        return work satisfies never
    }
  }

  private startDelay(node: RunNode): void {
    this.log.logNodeEvent(node, { type: 'node_waiting', for: 'delay', until: roundMs(this.log.now + node.spec.delay) })
    this.timers.scheduleTimer(node)
  }
}
