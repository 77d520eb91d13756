import { getBadInputMessage } from '../../plan/expressions/path.ts'
import type { Json } from '../../plan/values/json.ts'
import type { BreakpointHit, NodeEvent, NodeOutcome } from '../log/events.ts'
import { NodeLimitError } from '../log/node-registry.ts'
import { isOutputAccepted } from '../log/node-values.ts'
import type { RunNode } from '../log/run-node.ts'
import type { BreakpointController } from './breakpoint-controller.ts'
import type { EventWriter } from './event-writer.ts'
import type { FailureHandler } from './failure-handler.ts'
import type { NodeSettler } from './node-settler.ts'

interface ResultMetadata {
  added?: readonly Json[] | undefined
  madeUp?: boolean | undefined
  note?: string | undefined
}

/** Checks a node's output against its `accept` condition and the breakpoints, and settles the node with it. */
export class ResultHandler {
  constructor(
    private readonly log: EventWriter,
    private readonly settler: NodeSettler,
    private readonly breakpoints: BreakpointController,
    private readonly failures: FailureHandler,
  ) {}

  handleSuccess(node: RunNode, output: Json, metadata?: ResultMetadata): void {
    const { accept } = node.spec
    try {
      if (accept && !node.gaveUp && !isOutputAccepted(node, accept, output)) {
        const error = `The output does not satisfy ${accept.text}: ${JSON.stringify(output).slice(0, 200)}`
        return this.failures.handleFailure(node, 'not_accepted', error)
      }
    } catch (error) {
      return this.failures.handleFailure(node, 'bad_input', getBadInputMessage(error))
    }
    const isSuspended =
      this.breakpoints.isActive &&
      !node.gaveUp &&
      this.breakpoints.suspendIfHit(node, addResultMetadata<BreakpointHit>({ at: 'result', output }, metadata))
    if (!isSuspended) this.settleWithResult(node, output, metadata)
  }

  /** Settles `node` with an `output` that has passed `accept` and any breakpoint. */
  settleWithResult(node: RunNode, output: Json, metadata?: ResultMetadata): void {
    const { nextSeq: seq, now: t } = this.log
    const event: NodeEvent = { seq, t, type: 'node_settled', node: node.id, status: 'done', output }
    if (node.gaveUp) Object.assign(event, { reason: 'fallback', error: node.error })
    try {
      this.settler.settleWithEvent(node, addResultMetadata(event, metadata))
    } catch (error) {
      const message = `The added nodes are invalid: ${getBadInputMessage(error)}`
      // Reaching the node limit indicates unbounded growth, so abort the run before its queued calls are made.
      if (error instanceof NodeLimitError)
        this.settler.settleNode(node, { status: 'failed', reason: 'bad_input', error: message, aborts: true })
      else this.failures.handleFailure(node, 'bad_input', message, { permanent: true })
    }
  }

  /**
   * Settles a suspended or cut-off `node` according to `node.intervention`, if set. A log may end between the
   * intervention and this call.
   */
  settleByIntervention(node: RunNode): void {
    const { intervention, hold } = node
    if (intervention?.act === 'skip') this.settler.settleNode(node, { status: 'skipped', reason: 'skipped_by_user' })
    else if (intervention?.act === 'output')
      this.settleWithResult(node, intervention.output ?? null, { added: hold?.added })
    else if (intervention)
      this.failures.applyFallback(node, 'error', intervention.error || 'The user marked the node as failed.')
  }
}

function addResultMetadata<T extends NodeOutcome | BreakpointHit>(outcome: T, metadata: ResultMetadata | undefined): T {
  if (metadata?.madeUp) outcome.made_up = true
  if (metadata?.note) outcome.note = metadata.note
  if (metadata?.added?.length) outcome.added = metadata.added
  return outcome
}
