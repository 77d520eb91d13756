import type { Vertex } from '../../plan/graph.ts'
import type { Json } from '../../plan/values/json.ts'
import type { NodeSpec } from '../../plan/spec.ts'
import { NodeState } from './node-state.ts'
import type { Scope } from './scope.ts'

/** The state of the outgoing edges of a settled dependency. */
export type EdgeState = 'taken' | 'untaken' | 'broken'

export function getEdgeState({ status, reason }: NodeState, spec: NodeSpec): EdgeState | null {
  if (status === 'pending' || status === 'running') return null
  if (status === 'done' || (status === 'failed' && spec.onFailure === 'continue')) return 'taken'
  return status === 'skipped' && reason !== 'upstream_failed' ? 'untaken' : 'broken'
}

/** A node of a run: its vertex in the graph, and its state. */
export class RunNode extends NodeState {
  spec: NodeSpec
  edge: EdgeState | null = null
  /**
   * `openEdges` counts the unsettled dependencies. `allTaken` is true if every settled dependency's edge is `taken`.
   */
  openEdges = 0
  allTaken = true
  private isDecided = false

  // Rare fields. Call `allocateRareFields` before setting one.
  /** A container's scopes: one for a group, one for each item or round of a loop. */
  declare scopes: Scope[] | null
  declare unsettledChildren: number
  /** True if a replan removed the node. */
  declare dropped: boolean

  static {
    this.prototype.setRareFields()
  }

  constructor(
    readonly id: string,
    /** The node's index in `RunState.nodes`. */
    readonly ordinal: number,
    /** The `seq` of the event that added the node, or 0 for a top-level node of the plan. */
    readonly addedAt: number,
    readonly scope: Scope,
    public vertex: Vertex,
  ) {
    super()
    this.spec = vertex.spec!
    this.openEdges = vertex.ins.length
  }

  protected override setRareFields(): void {
    super.setRareFields()
    this.scopes = null
    this.unsettledChildren = 0
    this.dropped = false
  }

  get race(): Race | null {
    return this.vertex.race && (this.scope.units[this.vertex.race.index] as Race)
  }

  /** True once the scheduler has decided whether the node runs. This is not logged, and a resume decides again. */
  get decided(): boolean {
    return this.isDecided
  }

  get undecided(): boolean {
    return !this.decided && this.phase === null && !this.settled
  }

  /** False once an enclosing container has settled or failed permanently. */
  get inLiveContainer(): boolean {
    const { container } = this.scope
    return container === null || (container.phase === 'children' && container.inLiveContainer)
  }

  markDecided(): void {
    this.isDecided = true
  }

  /** Recomputes `openEdges` and `allTaken` after a change to the graph. */
  recountEdges(): void {
    this.openEdges = this.vertex.ins.length
    this.allTaken = true
    for (const { from } of this.vertex.ins) {
      const { edge } = this.scope.units[from.index]!
      if (edge !== null) this.closeEdge(edge)
    }
  }

  closeEdge(edge: EdgeState): void {
    this.openEdges--
    if (edge !== 'taken') this.allTaken = false
  }

  listChildren(): RunNode[] {
    return this.scopes?.flatMap((scope) => scope.listNodes()) ?? []
  }
}

/** A race group in a run. Its dependents treat it as one node whose output is the winner's. */
export class Race {
  edge: EdgeState | null = null
  winner: RunNode | null = null
  readonly members: RunNode[] = []
  private settledMembers = 0
  private firstBrokenMember: RunNode | undefined

  constructor(readonly vertex: Vertex) {}

  get output(): Json {
    return this.winner && this.winner.output
  }

  /** Records that `member` has settled. Returns whether that decides the race. */
  recordSettledMember(member: RunNode): boolean {
    if (this.edge !== null) return false
    if (member.status === 'done') {
      this.winner = member
      this.edge = 'taken'
    } else if (++this.settledMembers === this.members.length) {
      this.firstBrokenMember = this.members.find(({ edge }) => edge === 'broken')
      this.edge = this.firstBrokenMember ? 'broken' : 'untaken'
    }
    return this.edge !== null
  }

  /**
   * Returns the member whose state represents the race: the winner, else the first failed member, else the first
   * member.
   */
  getRepresentative(): RunNode {
    return this.winner ?? this.firstBrokenMember ?? this.members[0]!
  }
}

export type NodeOrRace = RunNode | Race

export function getRootCauseId(unit: NodeOrRace): string {
  const node = unit instanceof Race ? unit.getRepresentative() : unit
  return node.cause ?? node.id
}

/** Returns the sub-agent if `node` is its initial `think` node, and otherwise `node` itself. */
export function getCallOwner(node: RunNode): RunNode {
  const { container } = node.scope
  return container?.spec.work.kind === 'group' && container.spec.work.agent && node.scope.body === node
    ? container
    : node
}
