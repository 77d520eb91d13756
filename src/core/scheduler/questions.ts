import type { Json } from '../../plan/values/json.ts'
import { freezeOutput } from '../log/node-values.ts'
import type { RunNode } from '../log/run-node.ts'
import { mayHaveTakenEffect } from '../log/side-effects.ts'
import type { CallTracker } from './call-tracker.ts'
import type { EventWriter } from './event-writer.ts'
import type { FailureHandler } from './failure-handler.ts'
import type { CallReply, SchedulerEnvironment } from './messages.ts'
import { createCallParams, getToolName } from './next-call.ts'
import type { NodeSettler } from './node-settler.ts'
import type { QueueController } from './queue-controller.ts'
import type { ResultHandler } from './result-handler.ts'
import type { TimerQueue } from './timer-queue.ts'

type AnswerReply = CallReply & { type: 'answer' }

/** A call that is cut off this many times may be what crashes the process, so it is not repeated automatically. */
const MAX_CUT_OFFS = 3

/** Asks the user for approvals and whether to repeat calls, and applies the answers. */
export class QuestionController {
  constructor(
    private readonly log: EventWriter,
    private readonly decidedNodes: SchedulerEnvironment['decidedNodes'],
    private readonly timers: TimerQueue,
    private readonly calls: CallTracker,
    private readonly queues: QueueController,
    private readonly settler: NodeSettler,
    private readonly failures: FailureHandler,
    private readonly results: ResultHandler,
  ) {}

  /** Asks the user to approve `node`. Throws, logging nothing, if its params cannot be resolved. */
  requestApproval(node: RunNode): void {
    const params = createCallParams(node)
    if (node.phase !== 'approval') this.log.logNodeEvent(node, { type: 'node_waiting', for: 'approval' })
    this.sendQuestion(node, 'approval', params)
  }

  /** Asks the user whether `node` should repeat the call of the node `originalId`. */
  confirmRepeat(node: RunNode, originalId: string, params: Json): void {
    this.log.logNodeEvent(node, { type: 'repeat_detected', of: originalId })
    this.sendQuestion(node, 'cut_off', params)
  }

  /** Repeats a call that was in flight at a crash, or asks the user what to do with it. */
  recoverCutOff(node: RunNode): void {
    if (node.intervention) return this.results.settleByIntervention(node)
    if (node.phase !== 'cut_off') this.log.logNodeEvent(node, { type: 'attempt_cut_off', attempt: node.attempts })
    if (this.canRepeatAutomatically(node)) this.repeatCall(node)
    else this.sendQuestion(node, 'cut_off', createCallParams(node))
  }

  handleAnswer(reply: AnswerReply): void {
    const { call, yes, note } = reply
    if (call.kind === 'cut_off') this.applyCutOffAnswer(reply)
    else if (yes) this.results.handleSuccess(call.node, freezeOutput({ approved: true, note: note ?? null }), { note })
    else this.settler.settleNode(call.node, { status: 'skipped', reason: 'rejected', ...(note && { note }) })
  }

  private sendQuestion(node: RunNode, kind: 'approval' | 'cut_off', params: Json): void {
    this.calls.sendCall({ kind, node, attempt: node.attempts, tool: getToolName(node), params })
    this.timers.scheduleTimer(node)
  }

  /**
   * Returns true if the retry policy has an attempt left, or if the call had no side effect and the plan sets no
   * `max_attempts`.
   */
  private canRepeatAutomatically(node: RunNode): boolean {
    const { state } = this.log
    if (state.header.mode === 'simulated') return true
    if (!node.repeats || node.cutOffCount >= MAX_CUT_OFFS || this.decidedNodes?.has(node.id)) return false
    if (!node.gaveUp && node.attempts < node.maxAttempts) return true
    return !mayHaveTakenEffect(state, node) && node.spec.retry.maxAttempts === null
  }

  private repeatCall(node: RunNode): void {
    this.log.logNodeEvent(node, { type: 'node_waiting', for: 'queue' })
    this.queues.enqueueCall(node)
  }

  private applyCutOffAnswer({ call: { node }, yes, output }: AnswerReply): void {
    if (output !== undefined) {
      this.log.logNodeEvent(node, { type: 'node_acted', act: 'output', output })
      this.results.settleByIntervention(node)
    } else if (yes) this.repeatCall(node)
    else if (node.repeats) {
      const error = 'The call was cut off, and the user chose not to repeat it.'
      this.failures.handleFailure(node, 'error', error, { permanent: true })
    } else {
      const error = `The call would repeat that of "${node.repeatOf}", and the user chose not to send it.`
      this.failures.rejectCall(node, error)
    }
  }
}
