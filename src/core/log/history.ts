import type { Graph } from '../../plan/graph.ts'
import { findUpperBound } from '../../plan/values/binary-search.ts'
import type { NodeEvent, RunEvent, RunStatus, Tokens } from './events.ts'
import { NodeLog, getSeq } from './node-log.ts'
import type { NodeState } from './node-state.ts'
import { addTokens, NO_TOKENS } from './tokens.ts'
import type { RunNode } from './run-node.ts'
import type { RunState } from './run-state.ts'
import type { Scope } from './scope.ts'
import type { OverviewStatus } from './display-status.ts'

export interface ContainerProgress {
  total: number
  settled: number
  done: number
  failed: number
}

const histories = new WeakMap<RunState, RunHistory>()

/**
 * Provides the state of a run after any of its events. The cost of a query for one node does not grow with the run's
 * length.
 */
export class RunHistory {
  /** Node logs by node ordinal. */
  private readonly logs: (NodeLog | undefined)[] = []
  private readonly statusEvents: RunEvent[] = []
  private readonly graphChangeEvents: RunEvent[] = []
  private readonly replans: (NodeEvent & { type: 'replanned' })[] = []
  /** By container, the `node_settled` events of its direct children. */
  private readonly childEvents = new Map<RunNode, { settled: RunEvent[]; done: RunEvent[]; failed: RunEvent[] }>()
  /**
   * Cumulative token counts: the run's under the key null, and each node's, including its children's, under that node.
   */
  private readonly tokenTotals = new Map<RunNode | null, { seq: number; total: Tokens }[]>()
  private indexedCount = 0

  constructor(readonly state: RunState) {}

  /** Returns the cached history of `state`. All views share it, so that the run is indexed once. */
  static getShared(state: RunState): RunHistory {
    if (!histories.has(state)) histories.set(state, new RunHistory(state))
    return histories.get(state)!
  }

  /**
   * Indexes new events. Every query calls this; a caller that folds a long run in batches can call it per batch to
   * spread the cost.
   */
  updateIndex(): void {
    const { events } = this.state
    for (; this.indexedCount < events.length; this.indexedCount++) {
      const event = events[this.indexedCount]!
      if (event.node !== undefined) this.indexNodeEvent(this.state.findNode(event.node)!, event)
      else if (event.type !== 'run_pin_changed') this.statusEvents.push(event)
    }
  }

  private indexNodeEvent(node: RunNode, event: NodeEvent): void {
    this.getNodeLog(node).add(event)
    if (event.type === 'replanned') this.replans.push(event)
    if (event.type === 'node_settled') this.recordChildOutcome(node, event)
    if (event.type === 'call_reported' && event.tokens) this.recordTokens(node, event.seq, event.tokens)
    if (event.type === 'expanded' || event.type === 'replanned' || (event.type === 'node_settled' && event.added))
      this.graphChangeEvents.push(event)
  }

  private getNodeLog({ ordinal }: RunNode): NodeLog {
    while (this.logs.length <= ordinal) this.logs.push(undefined)
    return (this.logs[ordinal] ??= new NodeLog())
  }

  private recordChildOutcome(node: RunNode, event: NodeEvent & { type: 'node_settled' }): void {
    const { container, index, body } = node.scope
    if (!container || (index !== null && body !== node)) return
    const eventsByStatus = this.childEvents.get(container) ?? { settled: [], done: [], failed: [] }
    this.childEvents.set(container, eventsByStatus)
    eventsByStatus.settled.push(event)
    if (event.status === 'done' || event.status === 'failed') eventsByStatus[event.status].push(event)
  }

  private recordTokens(node: RunNode | null, seq: number, tokens: Tokens): void {
    const totals = this.tokenTotals.get(node) ?? []
    totals.push({ seq, total: addTokens(totals.at(-1)?.total ?? NO_TOKENS, tokens) })
    this.tokenTotals.set(node, totals)
    if (node) this.recordTokens(node.scope.container, seq, tokens)
  }

  /** Returns the tokens used up to `seq` by the run, or by `node` and its children. Each call counts once. */
  getTokensAt(seq: number, node?: RunNode): Tokens {
    this.updateIndex()
    const totals = this.tokenTotals.get(node ?? null) ?? []
    return totals[findUpperBound(totals, (total) => total.seq, seq) - 1]?.total ?? NO_TOKENS
  }

  /** Returns the nodes of a group, or the items or rounds of a loop, that exist at `seq`. */
  listChildrenAt({ scopes, spec }: RunNode, seq: number): RunNode[] {
    const children = spec.work.kind === 'group' ? scopes?.[0]?.listNodes() : scopes?.map((scope) => scope.body)
    return children?.filter((child) => child.addedAt <= seq) ?? []
  }

  getProgressAt(container: RunNode, seq: number): ContainerProgress {
    this.updateIndex()
    const eventsByStatus = this.childEvents.get(container)
    const countEvents = (events: readonly RunEvent[] = []): number => findUpperBound(events, getSeq, seq)
    const isGroup = container.spec.work.kind === 'group'
    const total = isGroup
      ? this.listChildrenAt(container, seq).length
      : findUpperBound(container.scopes ?? [], (scope) => scope.body.addedAt, seq)
    return {
      total,
      settled: countEvents(eventsByStatus?.settled),
      done: countEvents(eventsByStatus?.done),
      failed: countEvents(eventsByStatus?.failed),
    }
  }

  /** Returns the number of nodes that exist at `seq`. They are a prefix of `state.nodes`. */
  countNodesAt(seq: number): number {
    return findUpperBound(this.state.nodes, (node) => node.addedAt, seq)
  }

  listNodeEvents(node: RunNode, seq: number): NodeEvent[] {
    this.updateIndex()
    return this.getNodeLog(node).listEventsAt(seq)
  }

  /**
   * Returns the state of `node` at `seq`. The object is reused while the state is unchanged, so views can compare by
   * identity.
   */
  getNodeStateAt(node: RunNode, seq: number): NodeState {
    this.updateIndex()
    return this.getNodeLog(node).getStateAt(seq)
  }

  /**
   * Returns only the overview status of `node` at `seq`. Faster than `getNodeStateAt`, for views of thousands of nodes.
   */
  getOverviewStatusAt(node: RunNode, seq: number): OverviewStatus {
    this.updateIndex()
    return this.logs[node.ordinal]?.getOverviewStatusAt(seq) ?? 'pending'
  }

  getStatusAt(seq: number): RunStatus {
    this.updateIndex()
    const last = this.statusEvents[findUpperBound(this.statusEvents, getSeq, seq) - 1]
    return last?.type === 'run_ended' ? last.status : last?.type === 'run_paused' ? 'paused' : 'running'
  }

  listReplansAt(seq: number): (NodeEvent & { type: 'replanned' })[] {
    this.updateIndex()
    return this.replans.filter((event) => event.seq <= seq)
  }

  /** Returns the `seq` of the last event up to `seq` that changed the graph, or 0. */
  getGraphVersionAt(seq: number): number {
    this.updateIndex()
    return this.graphChangeEvents[findUpperBound(this.graphChangeEvents, getSeq, seq) - 1]?.seq ?? 0
  }

  getGraphAt(scope: Scope, seq: number): Graph {
    return scope.formerGraphs?.find(({ until }) => seq < until)?.graph ?? scope.graph
  }

  /** Returns the `seq` of the last event at or before the run time `t`. */
  getSeqAt(t: number): number {
    return findUpperBound(this.state.events, (event) => event.t, t)
  }

  getTimeAt(seq: number): number {
    return this.state.events[seq - 1]?.t ?? 0
  }
}
