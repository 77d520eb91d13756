import { toPlanId } from '../../plan/ids.ts'
import type { NodeEvent, Tokens } from '../log/events.ts'
import type { RunState } from '../log/run-state.ts'
import { addTokens, estimateTokens, NO_TOKENS } from '../log/tokens.ts'
import type { CallRequest } from './messages.ts'

/** The largest usage among the calls that share a `sizeKey`. */
interface CallSize extends Tokens {
  /** True if one of the calls completed, so `output` is not the size of a partial reply. */
  isComplete: boolean
}

/** A call whose start is logged but whose end is not. */
interface OpenCall {
  sizeKey: string
  reported: Tokens
  /** The estimated tokens of the request and the streamed text for which no usage has been reported. */
  unreportedTokens: number
}

/** Folds a run's token usage from its log, so that a resume continues with the same counts. */
export class TokenUsage {
  private readonly sizes = new Map<string, CallSize>()
  /** Open calls by node id. */
  private readonly openCalls = new Map<string, OpenCall>()
  /** The estimated tokens of the requests that were aborted before their usage was reported. */
  private abortedTokens = 0
  private foldedCount = 0

  constructor(private readonly state: RunState) {}

  /** Whether part of the last result of `getUsedTokens` is an estimate. */
  get isEstimated(): boolean {
    return this.abortedTokens > 0 || this.state.tokens.estimated === true
  }

  /** Folds the events logged since the last call, and returns the tokens used so far. */
  getUsedTokens(): number {
    const { events } = this.state
    while (this.foldedCount < events.length) {
      const event = events[this.foldedCount++]!
      if (event.node !== undefined) this.foldEvent(event)
    }
    return this.state.tokensSpent + this.abortedTokens
  }

  /** Returns the largest usage among the calls with `sizeKey`, as of the last call to `getUsedTokens`. */
  findCallSize(sizeKey: string): CallSize | undefined {
    return this.sizes.get(sizeKey)
  }

  private foldEvent(event: NodeEvent): void {
    const call = this.openCalls.get(event.node)
    const kind = CALL_STARTS[event.type]
    if (call && event.type === 'call_reported') {
      if (event.tokens) Object.assign(call, { reported: addTokens(call.reported, event.tokens), unreportedTokens: 0 })
      else if (event.model && event.request) call.unreportedTokens = estimateTokens(event.request)
    } else if (call && event.type === 'progress')
      call.unreportedTokens &&= call.unreportedTokens + estimateTokens(event.text)
    else if (call) this.closeCall(call, event)
    if (kind)
      this.openCalls.set(event.node, {
        sizeKey: getSizeKey(event.node, kind),
        reported: NO_TOKENS,
        unreportedTokens: 0,
      })
  }

  private closeCall({ sizeKey, reported, unreportedTokens }: OpenCall, end: NodeEvent): void {
    const ending = classifyEnding(end)
    const previousSize = this.sizes.get(sizeKey)
    this.openCalls.delete(end.node)
    if (ending === 'aborted') this.abortedTokens += unreportedTokens
    this.sizes.set(sizeKey, {
      input: Math.max(previousSize?.input ?? 0, reported.input),
      output: Math.max(previousSize?.output ?? 0, reported.output),
      isComplete: ending === 'completed' || (previousSize?.isComplete ?? false),
    })
  }
}

const CALL_STARTS: Partial<Record<NodeEvent['type'], CallRequest['kind']>> = {
  attempt_started: 'attempt',
  fallback_started: 'fallback',
  replan_started: 'replan',
}

/**
 * Returns the key that groups calls assumed to be of similar size: the items and rounds of a loop, and the attempts of
 * a node.
 */
export function getSizeKey(id: string, kind: CallRequest['kind']): string {
  return `${kind} ${toPlanId(id)}`
}

function classifyEnding(end: NodeEvent): 'completed' | 'failed' | 'aborted' {
  switch (end.type) {
    case 'node_settled':
      return end.status === 'done' ? 'completed' : end.status === 'failed' ? 'failed' : 'aborted'
    case 'attempt_failed':
      return end.reason === 'timeout' ? 'aborted' : 'failed'
    case 'node_held':
    case 'replanned':
      return 'completed'
    case 'replan_failed':
      return 'failed'
    default:
      return 'aborted'
  }
}
