import type { Json } from '../../plan/values/json.ts'
import type { BreakpointTrigger, Intervention, NodeEvent, NodeStatus, WAIT_REASONS } from './events.ts'
import { RareNodeFields } from './rare-node-fields.ts'
import { addTokens } from './tokens.ts'

/**
 * The current activity of an unsettled node. `failing` lasts from its last failed attempt until that failure is
 * handled.
 */
export type NodePhase =
  (typeof WAIT_REASONS)[number] | 'call' | 'backoff' | 'failing' | 'fallback' | 'cut_off' | 'children' | 'held'

/** Returns whether `event` is one that a call logs when it succeeds on its first attempt. */
function isFirstAttemptSuccessEvent(event: NodeEvent): boolean {
  if (event.type === 'node_waiting') return event.for === 'queue' || event.for === 'wave'
  if (event.type !== 'node_settled') return event.type === 'attempt_started'
  return !(event.reason || event.error || event.cause || event.note || event.pinned || event.reused || event.params)
}

/** The state of one node, folded from its events. The scheduler and all views use this class. */
export class NodeState extends RareNodeFields {
  status: NodeStatus = 'pending'
  phase: NodePhase | null = null
  /** The run time at which the phase began, or at which the node ended. */
  since: number | null = null
  attempts = 0
  maxAttempts = 0
  startedAt: number | null = null
  output: Json = null
  madeUp = false
  /** True if the latest call is not idempotent and may have had a side effect. Read it through `mayHaveTakenEffect`. */
  isLastCallUnsafe = false

  get held(): { at: BreakpointTrigger; output: Json; error: string | null } | null {
    if (!this.hold) return null
    const { at, output = null, error, when_error: conditionError } = this.hold
    return { at, output, error: [error, conditionError].filter(Boolean).join('\n') || null }
  }

  get settled(): boolean {
    return this.phase === null && this.since !== null
  }

  get endedAt(): number | null {
    return this.phase === null ? this.since : null
  }

  apply(event: NodeEvent): void {
    if (!isFirstAttemptSuccessEvent(event)) this.allocateRareFields()
    switch (event.type) {
      case 'node_waiting':
        this.enterPhase(event.for, event.t, event.until)
        if (event.for === 'delay') this.wasDelayed = true
        if (event.for !== 'approval') return
        this.askedApproval = true
        return this.markStarted(event.t)
      case 'attempt_started':
        this.attempts = event.attempt
        this.maxAttempts = event.of
        return this.beginCall('call', event)
      case 'fallback_started':
        return this.beginCall('fallback', event)
      case 'attempt_failed':
        if (event.no_effect) this.isLastCallUnsafe = false
        this.reason = event.reason
        this.error = event.error
        return this.enterPhase(event.retry_at === undefined ? 'failing' : 'backoff', event.t, event.retry_at)
      case 'attempt_cut_off':
        this.repeats = true
        this.cutOffCount++
        return this.enterPhase('cut_off', event.t)
      case 'repeat_detected':
        this.repeatOf = event.of
        this.repeats = false
        return this.enterPhase('cut_off', event.t)
      case 'progress':
        this.text += event.text
        return
      case 'call_reported':
        return this.applyReport(event)
      case 'node_held':
        this.enterPhase('held', event.t)
        this.hold = event
        this.wasHeld = true
        this.reason = event.reason ?? this.reason
        this.error = event.error ?? this.error
        return
      case 'node_acted':
        return this.applyIntervention(event, event.t)
      case 'gave_up':
        this.reason = event.reason
        this.error = event.error
        this.gaveUp = true
        // A decision about the node's own call does not cover its fallback call.
        this.repeatOf = null
        return this.enterPhase('queue', event.t)
      case 'expanded':
        this.markStarted(event.t)
        return this.enterPhase('children', event.t)
      case 'node_settled':
        return this.applySettlement(event)
      case 'replan_started':
        this.replan = 'asked'
        return
      case 'replan_failed':
        this.replan = 'failed'
        return
      case 'replanned':
        this.replan = 'applied'
    }
  }

  private applySettlement(event: NodeEvent & { type: 'node_settled' }): void {
    // The end time of a node suspended on a result or failure is the time of the suspension, not of the release.
    const endedAt = this.phase === 'held' && this.hold!.at !== 'before' ? this.since! : event.t
    if (event.status === 'done') this.startedAt ??= endedAt
    this.status = event.status
    this.output = event.output ?? null
    this.madeUp = event.made_up ?? false
    this.enterPhase(null, endedAt)
    if (!this.hasRareFields) return
    if (event.no_effect) this.isLastCallUnsafe = false
    this.reason = event.reason ?? null
    this.error = event.error ?? null
    this.cause = event.cause ?? null
    this.note = event.note ?? null
    this.pinned = event.pinned ?? false
    this.reused = event.reused ?? false
    this.paramsOverride = event.params ?? this.paramsOverride
  }

  /** Appends a call report, or merges a reply into the preceding report of its request. */
  private applyReport({
    seq: _seq,
    t: _t,
    node: _node,
    type: _type,
    ...report
  }: NodeEvent & { type: 'call_reported' }): void {
    const last = this.reports.at(-1)
    const shouldMerge =
      last?.attempt === report.attempt && last.reply === undefined && !last.tokens && report.request === undefined
    this.reports = shouldMerge ? this.reports.with(-1, { ...last, ...report }) : [...this.reports, report]
    if (report.tokens) this.tokens = addTokens(this.tokens, report.tokens)
  }

  private applyIntervention(intervention: Intervention, t: number): void {
    this.acts = [...this.acts, intervention.act]
    if (intervention.act === 'params') this.paramsOverride = intervention.params ?? null
    else if (intervention.act !== 'retry') this.intervention = intervention
    else {
      this.enterPhase('queue', t)
      if (this.startedAt !== null) this.retriedAt = t
    }
  }

  private beginCall(phase: NodePhase, { t, idempotent }: { t: number; idempotent?: true }): void {
    if (this.isLastCallUnsafe) this.hadUnsafeCall = true
    this.isLastCallUnsafe = !idempotent
    this.repeats &&= false
    this.text &&= ''
    this.markStarted(t)
    this.enterPhase(phase, t)
  }

  private markStarted(t: number): void {
    this.status = 'running'
    this.startedAt ??= t
  }

  private enterPhase(phase: NodePhase | null, t: number, until: number | null = null): void {
    if ((this.phase === 'cut_off' || this.phase === 'held') && this.startedAt !== null && this.startedAt < t)
      this.suspensions = [...this.suspensions, { from: this.since!, to: t }]
    if (this.hold || this.intervention) this.hold = this.intervention = null
    this.phase = phase
    this.since = t
    if (this.hasRareFields) this.until = until
  }
}
