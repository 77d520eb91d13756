import type { Json } from '../../plan/values/json.ts'
import type { BreakpointHit, CallReport, Intervention, Reason, Tokens } from './events.ts'
import type { TimeInterval } from './pauses.ts'
import { NO_TOKENS } from './tokens.ts'

const EMPTY_ARRAY: readonly never[] = Object.freeze([])

/**
 * The fields of `NodeState` that most nodes never set, and inherit from the prototype. Node size dominates the execution
 * time of a large run.
 */
export abstract class RareNodeFields {
  declare protected hasRareFields: boolean
  /** The run time at which the phase is due to end. */
  declare until: number | null
  declare reason: Reason | null
  declare error: string | null
  declare cause: string | null
  declare note: string | null
  /** The text that the current call has streamed. */
  declare text: string
  declare askedApproval: boolean
  declare wasDelayed: boolean
  /** True if the node has failed permanently and only its fallback remains. */
  declare gaveUp: boolean
  /** True if the next attempt repeats a cut-off attempt, with the same attempt number. */
  declare repeats: boolean
  /**
   * The intervals spent waiting for a decision at a breakpoint or about a cut-off attempt. The node's timeout excludes
   * them.
   */
  declare suspensions: readonly TimeInterval[]
  /** The run time of the user's last retry, which restarts the node's timeout. */
  declare retriedAt: number | null
  declare replan: 'asked' | 'failed' | 'applied' | null
  /**
   * `hold` is the event that suspended the node at a breakpoint. `intervention` is the user's decision to settle it
   * there.
   */
  declare hold: (BreakpointHit & { seq: number }) | null
  declare intervention: Intervention | null
  declare wasHeld: boolean
  declare acts: readonly Intervention['act'][]
  /** Params that override those in the plan. */
  declare paramsOverride: Json
  declare reports: readonly CallReport[]
  /** The tokens of the node's own calls, excluding its children's. */
  declare tokens: Tokens
  declare cutOffCount: number
  /** True if `isLastCallUnsafe` was true for an earlier call. */
  declare hadUnsafeCall: boolean
  /** The id of the node whose side effect this node's call was found to repeat. */
  declare repeatOf: string | null
  declare pinned: boolean
  declare reused: boolean

  static {
    this.prototype.setRareFields()
  }

  protected setRareFields(): void {
    this.until = this.reason = this.error = this.cause = this.note = this.repeatOf = null
    this.replan = this.retriedAt = this.hold = this.intervention = this.paramsOverride = null
    this.hasRareFields = this.askedApproval = this.gaveUp = this.repeats = this.wasHeld = false
    this.pinned = this.reused = this.hadUnsafeCall = this.wasDelayed = false
    this.cutOffCount = 0
    this.acts = this.reports = this.suspensions = EMPTY_ARRAY
    this.text = ''
    this.tokens = NO_TOKENS
  }

  /** Allocates all rare fields at once, so that nodes have only two hidden classes and property access stays fast. */
  allocateRareFields(): this {
    if (this.hasRareFields) return this
    this.setRareFields()
    this.hasRareFields = true
    return this
  }
}
