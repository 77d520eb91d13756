import { getBadInputMessage } from '../../plan/expressions/path.ts'
import { fillTemplate } from '../../plan/expressions/template.ts'
import { roundMs } from '../../plan/values/duration.ts'
import { FALLBACK_ERROR_SEPARATOR } from '../log/attempts.ts'
import type { FailureReason } from '../log/events.ts'
import { freezeOutput } from '../log/node-values.ts'
import type { RunNode } from '../log/run-node.ts'
import type { BreakpointController } from './breakpoint-controller.ts'
import type { EventWriter } from './event-writer.ts'
import type { NodeSettler } from './node-settler.ts'
import type { QueueController } from './queue-controller.ts'
import { sampleUniform } from './random.ts'
import type { TimerQueue } from './timer-queue.ts'

interface FailureHints {
  permanent?: boolean
  retryAfterMs?: number
  /** The run time until which a Retry-After blocks the tool's queue. */
  blockedUntil?: number | undefined
  noEffect?: boolean
}

/** Decides what follows a failure: a retry, a breakpoint, the fallback, or a failed outcome. */
export class FailureHandler {
  constructor(
    private readonly log: EventWriter,
    private readonly timers: TimerQueue,
    private readonly queues: QueueController,
    private readonly settler: NodeSettler,
    private readonly breakpoints: BreakpointController,
  ) {}

  /** Handles the failure of an attempt, of the fallback call, or of a node that makes no call. */
  handleFailure(node: RunNode, reason: FailureReason, error: string, hints?: FailureHints): void {
    const { log } = this
    const { attempts: attempt } = node
    const details = {
      ...(hints?.blockedUntil && { hold_until: hints.blockedUntil }),
      ...(hints?.noEffect && node.isLastCallUnsafe && { no_effect: true as const }),
    }
    if (node.gaveUp)
      return this.settler.settleNode(node, {
        status: 'failed',
        reason: node.reason!,
        error: `${node.error}${FALLBACK_ERROR_SEPARATOR}${error}`,
        ...details,
      })
    if (node.spec.work.kind !== 'call') return this.handleFinalFailure(node, reason, error)
    if (hints?.permanent || attempt >= node.maxAttempts) {
      log.logNodeEvent(node, { type: 'attempt_failed', attempt, reason, error, ...details })
      return this.handleFinalFailure(node, reason, error)
    }
    const retryAt = roundMs(log.now + Math.max(getBackoffMs(node, log.state.header.seed), hints?.retryAfterMs ?? 0))
    log.logNodeEvent(node, { type: 'attempt_failed', attempt, reason, error, retry_at: retryAt, ...details })
    this.timers.scheduleTimer(node)
  }

  /** Fails `node`, without a retry, because its next attempt or its fallback call must not be sent. */
  rejectCall(node: RunNode, error: string): void {
    if (node.gaveUp) this.handleFailure(node, 'error', error)
    else this.handleFinalFailure(node, 'error', error)
  }

  /** Handles the permanent failure of `node`: suspends it at a failure breakpoint, or else calls `applyFallback`. */
  handleFinalFailure(node: RunNode, reason: FailureReason, error: string, cause?: string): void {
    const isSuspended =
      this.breakpoints.isActive &&
      !node.gaveUp &&
      this.breakpoints.suspendIfHit(node, { at: 'failure', reason, error, ...(cause && { cause }) })
    if (!isSuspended) this.applyFallback(node, reason, error, cause)
  }

  /** Runs the fallback of `node`, or settles it as failed if it has none. Does not check breakpoints. */
  applyFallback(node: RunNode, reason: FailureReason, error: string, cause?: string): void {
    const { log, settler } = this
    const { fallback } = node.spec
    if (!fallback) return settler.settleNode(node, { status: 'failed', reason, error, ...(cause && { cause }) })
    try {
      if (fallback.tool === null) {
        const output = freezeOutput(fillTemplate(fallback.value, node.scope))
        // Log `gave_up` first, so that a resume does not compute the container's result from its cancelled children.
        if (node.unsettledChildren > 0) log.logNodeEvent(node, { type: 'gave_up', reason, error })
        settler.cancelChildren(node, reason)
        return settler.settleNode(node, { status: 'done', reason: 'fallback', output, error })
      }
      settler.releaseResources(node)
      log.logNodeEvent(node, { type: 'gave_up', reason, error })
      settler.cancelChildren(node, reason)
      this.queues.enqueueCall(node)
    } catch (thrown) {
      this.failFallback(node, reason, error, thrown)
    }
  }

  /** Settles `node`, which failed with `reason` and `error`, after the evaluation of its fallback threw `thrown`. */
  failFallback(node: RunNode, reason: FailureReason, error: string, thrown: unknown): void {
    const message = `${error}${FALLBACK_ERROR_SEPARATOR}${getBadInputMessage(thrown)}`
    this.settler.settleNode(node, { status: 'failed', reason, error: message })
  }
}

/** Returns the delay after the node's latest attempt: exponential, with jitter derived from `seed`. */
function getBackoffMs({ id, attempts, spec }: RunNode, seed: number): number {
  const { baseDelay, maxDelay, jitter } = spec.retry
  const factor = 1 + jitter * (2 * sampleUniform(seed, id, attempts, 'jitter') - 1)
  return Math.min(maxDelay, baseDelay * 2 ** Math.min(attempts - 1, 64)) * factor
}
