import { getUnreferencedValues } from '../log/node-values.ts'
import type { RunState } from '../log/run-state.ts'
import { estimateTokens } from '../log/tokens.ts'
import type { CallRequest } from './messages.ts'
import { getSizeKey, TokenUsage } from './token-usage.ts'

/** The tokens reserved for a reply until a call of the same plan node has completed. */
const DEFAULT_OUTPUT_TOKENS = 32_000

/**
 * Do not reword: in version 1 of the run file, only this substring of `error` distinguishes a rejection by the budget
 * from other failures.
 */
const BUDGET_ERROR_MARKER = 'tokens, and its settings.token_budget is'

/** Returns whether the logged `error` is a rejection by the token budget. */
export function isBudgetError(error: string | null | undefined): boolean {
  return error?.includes(BUDGET_ERROR_MARKER) ?? false
}

/** Enforces `settings.token_budget`. */
export class TokenBudget {
  private readonly usage: TokenUsage
  private readonly reservations = new Map<CallRequest, { sizeKey: string; promptTokens: number }>()

  constructor(
    state: RunState,
    private readonly limit: number,
  ) {
    this.usage = new TokenUsage(state)
  }

  /** If `call` is a model call, reserves its estimated tokens until `releaseTokens` is called. */
  reserveTokens(call: CallRequest): void {
    const { kind, node, tool, params } = call
    if (kind !== 'replan' && (tool !== 'think' || kind === 'cut_off')) return
    const promptTokens = estimateTokens([params, getUnreferencedValues(node)])
    this.reservations.set(call, { sizeKey: getSizeKey(node.id, kind), promptTokens })
  }

  releaseTokens(call: CallRequest): void {
    this.reservations.delete(call)
  }

  /** Returns the error message for a model call that would start now, or null if tokens remain. */
  getExhaustionError(): string | null {
    const usedTokens = this.usage.getUsedTokens()
    if (usedTokens < this.limit) return null
    const qualifier = this.usage.isEstimated ? 'an estimated ' : ''
    return `The run has used ${qualifier}${usedTokens} ${BUDGET_ERROR_MARKER} ${this.limit}.`
  }

  /** Returns whether tokens remain but in-flight calls may use all of them. The next model call then waits. */
  isFullyReserved(): boolean {
    let remaining = this.limit - this.usage.getUsedTokens()
    if (remaining <= 0) return false
    for (const { sizeKey, promptTokens } of this.reservations.values()) {
      const { input = 0, output = 0, isComplete = false } = this.usage.findCallSize(sizeKey) ?? {}
      remaining -= Math.max(input, promptTokens) + (isComplete ? output : Math.max(output, DEFAULT_OUTPUT_TOKENS))
    }
    return remaining <= 0
  }
}
