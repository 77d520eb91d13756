import { createCycleProblem } from './cycle-problem.ts'
import { computeLevels, computeRemainingTimes, findInsertionRank } from './vertex-levels.ts'
import { findCycles, findReachableVertices, sortTopologically } from './graph-traversal.ts'
import { createProblem, extendLocation, type Problem } from './problem.ts'
import type { NodeReference, NodeSpec } from './spec.ts'
import { createProblemMessage } from './messages/problem-messages.ts'

/** A node or a race group. A race group has incoming links from its members and outgoing links to their dependents. */
export class Vertex {
  race: Vertex | null = null
  ins: Link[] = []
  outs: Link[] = []
  /** A lower bound on `level`, exact after `updateLevels`. It never decreases along a link. */
  rank = 0
  /** Estimated milliseconds from this vertex's start to the end of its longest path, computed when it was added. */
  remaining = 0
  /** The count of unsorted dependencies during `sortTopologically`, and -1 otherwise. */
  pendingInDegree = -1

  constructor(
    private readonly graph: Graph,
    readonly index: number,
    readonly name: string,
    /** Null for a race group. */
    public spec: NodeSpec | null,
  ) {}

  /** The topological level, by Kahn's algorithm. A race group has the maximum level of its members. */
  get level(): number {
    this.graph.updateLevels()
    return this.rank
  }
}

/** An edge that merges all references from the node `to` to the dependency `from`. */
export interface Link {
  readonly from: Vertex
  readonly to: Vertex
  hard: boolean
  listed: 'hard' | 'soft' | null
  /** Whether `to` references the value of `from`. */
  read: boolean
}

export interface AddResult {
  /** References to names that are not in this graph. */
  outer: NodeReference[]
}

/**
 * The nodes of one container. The cost of `add` is proportional to the added nodes, unless they might create a cycle.
 */
export class Graph {
  readonly vertices: Vertex[] = []
  private readonly nodes = new Map<string, Vertex>()
  private readonly races = new Map<string, Vertex>()
  /** Specs are shared between graphs, so a `references` array is copied before this graph first appends to it. */
  private readonly extendedReferences = new Map<Vertex, NodeReference[]>()
  private cachedSinks: Vertex[] | undefined
  /**
   * The count of vertices that the levels account for. One `add` can change every level, so they are computed lazily.
   */
  private leveledCount = 0

  getNode(id: string): Vertex | undefined {
    return this.nodes.get(id)
  }

  /** Resolves the dependency `name` to a vertex. A race member resolves to its race group. */
  find(name: string): Vertex | undefined {
    const node = this.nodes.get(name)
    return node ? (node.race ?? node) : this.races.get(name)
  }

  listNames(): string[] {
    return [...this.nodes.keys(), ...this.races.keys()]
  }

  listSpecs(): NodeSpec[] {
    return this.vertices.map(({ spec }) => spec).filter((spec) => spec !== null)
  }

  getSinks(): readonly Vertex[] {
    return (this.cachedSinks ??= this.vertices.filter(({ outs }) => outs.length === 0))
  }

  /** Adds `specs`. `before` maps the id of a new node to the ids of existing nodes that must now depend on it. */
  add(specs: readonly NodeSpec[], problems: Problem[], before?: ReadonlyMap<string, readonly string[]>): AddResult {
    const firstNewIndex = this.vertices.length
    this.cachedSinks = undefined
    const added = specs.map((spec) => this.addNode(spec, problems)).filter((vertex) => vertex !== undefined)
    for (const vertex of added) this.joinRace(vertex, firstNewIndex, problems)
    const outer: NodeReference[] = []
    for (const vertex of added) this.linkReferences(vertex, outer, problems)
    if (before)
      for (const vertex of added) for (const id of new Set(before.get(vertex.name))) this.addDependent(vertex, id)
    // An array grown by `push` has spare capacity for 16 items, which would dominate the memory of a large graph.
    for (const vertex of added) {
      vertex.ins = vertex.ins.slice()
      vertex.outs = vertex.outs.slice()
    }

    for (const cycle of findCycles(this.rankNewVertices(firstNewIndex))) problems.push(createCycleProblem(cycle))
    return { outer }
  }

  /** Computes `rank` and `remaining` for the new vertices. Returns the vertices that a cycle blocks. */
  private rankNewVertices(firstNewIndex: number): Set<Vertex> {
    const newVertices = this.vertices.slice(firstNewIndex)
    const rank = firstNewIndex > 0 ? findInsertionRank(newVertices, firstNewIndex) : undefined
    const { sorted, cyclic } = sortTopologically(
      rank === undefined && firstNewIndex > 0 ? findReachableVertices(newVertices) : newVertices,
    )
    if (rank === undefined) computeLevels(sorted, firstNewIndex)
    else for (const vertex of newVertices) vertex.rank = rank
    if (firstNewIndex === 0) this.leveledCount = newVertices.length
    computeRemainingTimes(sorted.filter(({ index }) => index >= firstNewIndex))
    return cyclic
  }

  updateLevels(): void {
    const { vertices, leveledCount } = this
    if (leveledCount >= vertices.length) return
    computeLevels(sortTopologically(findReachableVertices(vertices.slice(leveledCount))).sorted, leveledCount)
    this.leveledCount = vertices.length
  }

  /** Rolls back a rejected `add`. `count` is the vertex count before that call. */
  truncate(count: number): void {
    const targets: Vertex[] = []
    for (const vertex of this.vertices.splice(count)) {
      ;(vertex.spec ? this.nodes : this.races).delete(vertex.name)
      for (const { from } of vertex.ins) if (from.index < count) from.outs.pop()
      for (const { to } of vertex.outs.filter((link) => link.to.index < count)) {
        to.ins.pop()
        this.extendedReferences.get(to)!.pop()
        targets.push(to)
      }
    }
    computeLevels(sortTopologically(findReachableVertices(targets)).sorted, 0)
  }

  private addVertex(name: string, spec: NodeSpec | null): Vertex {
    const vertex = new Vertex(this, this.vertices.length, name, spec)
    this.vertices.push(vertex)
    ;(spec ? this.nodes : this.races).set(name, vertex)
    return vertex
  }

  private addNode(spec: NodeSpec, problems: Problem[]): Vertex | undefined {
    if (!this.find(spec.id)) return this.addVertex(spec.id, spec)
    problems.push(
      createProblem(
        'duplicate_id',
        createProblemMessage('graph.duplicateId', { id: spec.id }),
        extendLocation(spec.location, 'id'),
      ),
    )
    return undefined
  }

  private joinRace(member: Vertex, firstNewIndex: number, problems: Problem[]): void {
    const { raceGroup: name, location } = member.spec!
    if (name === null) return
    const sameNameNode = this.nodes.get(name)
    const existing = this.races.get(name)
    if (sameNameNode && sameNameNode.spec!.raceGroup !== name) {
      problems.push(
        createProblem(
          'bad_race',
          createProblemMessage('race.nameConflict', { race: name }),
          extendLocation(location, 'race_group'),
        ),
      )
    } else if (existing && existing.index < firstNewIndex) {
      problems.push(
        createProblem(
          'bad_race',
          createProblemMessage('race.closed', { race: name }),
          extendLocation(location, 'race_group'),
        ),
      )
    } else {
      member.race = existing ?? this.addVertex(name, null)
      connectVertices(member, member.race)
    }
  }

  private linkReferences(vertex: Vertex, outer: NodeReference[], problems: Problem[]): void {
    let externalSoftNames: Set<string> | undefined
    for (const reference of vertex.spec!.references) {
      const from = this.find(reference.name)
      // Declared references come first. Reading a soft dependency must not make it a hard dependency of the container.
      if (!from && reference.kind === 'soft') (externalSoftNames ??= new Set()).add(reference.name)
      if (!from)
        outer.push(
          reference.kind === 'read' && externalSoftNames?.has(reference.name)
            ? { ...reference, kind: 'wait' }
            : reference,
        )
      if (!from || reference.kind === 'peek') continue
      // A node's links are created consecutively, so an existing link from `from` is the last item of `from.outs`.
      const last = from.outs.at(-1)
      const link = last?.to === vertex ? last : connectVertices(from, vertex)
      if (reference.kind === 'read') link.read = true
      else if (reference.kind !== 'wait') {
        if (link.listed === 'hard' && reference.kind === 'soft' && !from.spec)
          problems.push(
            createProblem(
              'bad_race',
              createProblemMessage('race.hardAndSoft', { race: from.name }),
              reference.location,
            ),
          )
        link.listed = reference.kind
      }
      link.hard = link.listed === 'hard' || (link.read && link.listed === null)
    }
  }

  private addDependent(from: Vertex, target: string): void {
    const to = this.nodes.get(target)!
    Object.assign(connectVertices(from.race ?? from, to), { hard: true, listed: 'hard' })
    const references = this.extendedReferences.get(to) ?? [...to.spec!.references]
    this.extendedReferences.set(to, references)
    references.push({ name: from.name, kind: 'hard', location: to.spec!.location, path: null })
    to.spec = { ...to.spec!, references }
  }
}

function connectVertices(from: Vertex, to: Vertex): Link {
  const link: Link = { from, to, hard: false, listed: null, read: false }
  from.outs.push(link)
  to.ins.push(link)
  return link
}
