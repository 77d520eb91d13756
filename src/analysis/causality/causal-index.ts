import type { NodeEvent } from '../../core/log/events.ts'
import { Race, type RunNode, type NodeOrRace } from '../../core/log/run-node.ts'
import type { RunState } from '../../core/log/run-state.ts'
import type { Scope } from '../../core/log/scope.ts'
import { SlotTracker } from './slot-tracker.ts'

/**
 * The `seq` of a node's first, last and settling events, and of the latest child settlement or replan inside it. 0
 * means none.
 */
interface NodeSeqs {
  first: number
  last: number
  settled: number
  lastChildEnd: number
}

interface ScopeSeqs {
  replanned: number
  /** The `seq` of each `node_settled` event. Recorded only with `schedule: waves`. */
  settled: number[]
  opened: { level: number; by: number } | null
}

const indexCache = new WeakMap<RunState, CausalIndex>()

/** Returns the cached index of `state`, updated with the events added since the last call. */
export function getCausalIndex(state: RunState): CausalIndex {
  if (!indexCache.has(state)) indexCache.set(state, new CausalIndex(state))
  return indexCache.get(state)!.indexNewEvents()
}

/** Maps each event to the earlier event that it was waiting for. */
export class CausalIndex {
  /** `causes` and `nodes` are both indexed by `seq`. */
  private readonly causes: number[] = [0]
  private readonly nodes: (RunNode | undefined)[] = [undefined]
  /** Indexed by node ordinal. */
  private readonly nodeSeqs: NodeSeqs[] = []
  private readonly races = new Map<Race, number>()
  private readonly scopes = new Map<Scope, ScopeSeqs>()
  private readonly slotTracker: SlotTracker
  private readonly usesWaves: boolean

  constructor(readonly state: RunState) {
    const { settings } = state.header.plan
    this.slotTracker = new SlotTracker(settings)
    this.usesWaves = settings?.schedule === 'waves'
  }

  indexNewEvents(): this {
    const { state, nodeSeqs: seqs, causes } = this
    while (seqs.length < state.nodes.length) seqs.push({ first: 0, last: 0, settled: 0, lastChildEnd: 0 })
    while (causes.length <= state.events.length) {
      const event = state.events[causes.length - 1]!
      const node = event.node === undefined ? undefined : state.findNode(event.node)
      this.nodes.push(node)
      causes.push(node ? this.findCauseSeq(node, event as NodeEvent) : 0)
      if (node) this.indexEvent(node, event as NodeEvent)
    }
    return this
  }

  /** Returns the node whose event the event at `seq` was waiting for. */
  findAwaitedNode(seq: number): RunNode | undefined {
    return this.nodes[this.causes[seq]!]
  }

  /**
   * Returns the run time at which the node whose first event is `first` became ready. A pause postpones that event
   * until the resume.
   */
  getReadyTime(first: NodeEvent): number {
    const causeTime = this.state.events[this.causes[first.seq]! - 1]?.t ?? first.t
    return this.state.pauses.measureBetween(causeTime, first.t) > 0 ? causeTime : first.t
  }

  /**
   * Returns the chain of nodes that led to the event at `seq`, ending with that event's node. A node that occurs twice,
   * such as a container, keeps its later position.
   */
  getCausalChain(seq: number): RunNode[] {
    const chain = new Set<RunNode>()
    for (let currentSeq = seq; currentSeq > 0; currentSeq = this.causes[currentSeq]!) chain.add(this.nodes[currentSeq]!)
    return [...chain].reverse()
  }

  /** Returns the `seq` of the first event of `node`, or 0. */
  getFirstSeq(node: RunNode): number {
    return this.nodeSeqs[node.ordinal]!.first
  }

  /** Returns the `seq` of the event that settled a node or decided a race, or 0. */
  getSettledSeq(unit: NodeOrRace): number {
    if (unit instanceof Race) return unit.edge === null ? 0 : (this.races.get(unit) ?? 0)
    return this.nodeSeqs[unit.ordinal]!.settled
  }

  isSettledAt(unit: NodeOrRace, seq: number): boolean {
    const settled = this.getSettledSeq(unit)
    return settled > 0 && settled <= seq
  }

  private findCauseSeq(node: RunNode, event: NodeEvent): number {
    const { last, lastChildEnd: inside } = this.nodeSeqs[node.ordinal]!
    const previous = last ? this.state.events[last - 1] : undefined
    const wait = previous?.type === 'gave_up' ? 'queue' : previous?.type === 'node_waiting' ? previous.for : null
    const waited = previous !== undefined && previous.t < event.t
    let causeSeq = 0
    if (event.type === 'attempt_started' || event.type === 'fallback_started')
      causeSeq = this.slotTracker.recordCallStart(node, event, waited && wait === 'queue')
    else if (event.type === 'node_settled' && event.status === 'cancelled')
      causeSeq = this.findCancellationSeq(node, event)
    if (causeSeq) return causeSeq
    if (!previous) return this.getReadySeq(node, event)
    if (waited && wait === 'wave') causeSeq = this.findWaveOpeningSeq(node)
    else if (inside > last) causeSeq = inside
    // In an imported trace, a span ends slightly after its last child span.
    return this.isSimultaneous(causeSeq, event) || (causeSeq > 0 && this.state.header.imported) ? causeSeq : last
  }

  private isSimultaneous(seq: number, { t }: NodeEvent): boolean {
    return seq > 0 && this.state.events[seq - 1]!.t === t
  }

  private findCancellationSeq({ scope }: RunNode, { reason, cause }: NodeEvent & { type: 'node_settled' }): number {
    if (reason === 'stopped') return 0
    const causeNode = cause === undefined ? scope.container : this.state.findNode(cause)
    return (
      (reason === 'replanned' && this.scopes.get(scope)?.replanned) ||
      (causeNode ? this.nodeSeqs[causeNode.ordinal]!.last : 0)
    )
  }

  private getReadySeq({ scope, vertex, addedAt }: RunNode, event: NodeEvent): number {
    const onlyBroken = event.type === 'node_settled' && event.reason === 'upstream_failed'
    let ready = addedAt
    for (const { from, hard } of vertex.ins) {
      const unit = scope.units[from.index]!
      if (!onlyBroken || (hard && unit.edge === 'broken')) ready = Math.max(ready, this.getSettledSeq(unit))
    }
    // Only a replan can delay a ready node without logging a wait event.
    const replanned = this.scopes.get(scope)?.replanned ?? 0
    return this.isSimultaneous(replanned, event) && !this.isSimultaneous(ready, event) ? replanned : ready
  }

  private findWaveOpeningSeq({ scope, vertex: { level } }: RunNode): number {
    const seqs = this.getScopeSeqs(scope)
    if (seqs.opened?.level !== level)
      seqs.opened = { level, by: seqs.settled.findLast((seq) => this.nodes[seq]!.vertex.level < level) ?? 0 }
    return seqs.opened.by
  }

  private indexEvent(node: RunNode, event: NodeEvent): void {
    const { type, seq } = event
    const { scope, race } = node
    const seqs = this.nodeSeqs[node.ordinal]!
    seqs.first ||= seq
    seqs.last = seq
    this.slotTracker.recordCallEnd(node, event)
    if (type === 'replanned' || type === 'replan_failed') this.getScopeSeqs(scope).replanned = seq
    else if (type === 'node_settled') {
      if (race && !(race.winner && this.getSettledSeq(race.winner))) this.races.set(race, seq)
      if (this.usesWaves) this.getScopeSeqs(scope).settled.push(seq)
      seqs.settled = seq
    } else return
    if (scope.container) this.nodeSeqs[scope.container.ordinal]!.lastChildEnd = seq
  }

  private getScopeSeqs(scope: Scope): ScopeSeqs {
    if (!this.scopes.has(scope)) this.scopes.set(scope, { replanned: 0, settled: [], opened: null })
    return this.scopes.get(scope)!
  }
}
