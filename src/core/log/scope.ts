import type { Graph, Vertex } from '../../plan/graph.ts'
import type { Json } from '../../plan/values/json.ts'
import type { ValueReader } from '../../plan/expressions/path.ts'
import { Race, RunNode, type NodeOrRace } from './run-node.ts'

/** One instance of a graph in a run: the plan's top level, a group, or one item or round of a loop. */
export class Scope implements ValueReader {
  /** The scope's nodes and races, by vertex index. */
  units: NodeOrRace[] = []
  /**
   * False while the scope shares its graph with other instances of the container. The graph is copied when nodes are
   * added.
   */
  ownsGraph = false
  /** The graphs that replans replaced, each with the `seq` of the event that replaced it. */
  formerGraphs: { graph: Graph; until: number }[] | null = null
  anyBroken = false

  constructor(
    public graph: Graph,
    readonly container: RunNode | null,
    /** The index of the loop item or round, or null if this is not a loop's scope. */
    readonly index: number | null,
    /**
     * The variable that the scope binds: `$.input` at the top level, `$.item` in a `for_each`, `$.previous` in a
     * `repeat`.
     */
    private readonly variable: 'input' | 'item' | 'previous' | null,
    private readonly variableValue: Json,
  ) {}

  getFullId(vertex: Vertex): string {
    if (!this.container) return vertex.name
    if (this.index === null) return `${this.container.id}/${vertex.name}`
    const iterationId = `${this.container.id}[${this.index}]`
    return vertex.index === 0 ? iterationId : `${iterationId}/${vertex.name}`
  }

  /** In a loop's scope, the node that is the loop body. */
  get body(): RunNode {
    return this.units[0] as RunNode
  }

  listNodes(): RunNode[] {
    return this.units.filter((unit) => unit instanceof RunNode)
  }

  findNode(id: string): RunNode | undefined {
    const vertex = this.graph.getNode(id)
    return vertex && (this.units[vertex.index] as RunNode)
  }

  /** Returns the node or race that `name` refers to, searching from the innermost scope outward. */
  resolveName(name: string): NodeOrRace | undefined {
    const vertex = this.graph.find(name)
    return vertex ? this.units[vertex.index] : this.container?.scope.resolveName(name)
  }

  /** Returns the value of the innermost loop variable or input called `name`. */
  getVariable(name: string): Json | undefined {
    if (name === this.variable) return this.variableValue
    if (name === 'index' && this.index !== null) return this.index
    return this.container?.scope.getVariable(name)
  }

  getValue(name: string): Json {
    const unit = this.resolveName(name)
    return unit ? unit.output : (this.getVariable(name) ?? null)
  }

  getMeta(name: string): Json {
    const unit = this.findNode(name) ?? this.units[this.graph.find(name)?.index ?? -1]
    if (!unit) return this.container?.scope.getMeta(name) ?? null
    const { status, reason, error, note } = unit instanceof Race ? unit.getRepresentative() : unit
    return { status, reason, error, note }
  }

  /** Returns the nodes and races that have no dependents, excluding replanned and dropped nodes. */
  listSinks(): NodeOrRace[] {
    const units = this.graph.getSinks().map(({ index }) => this.units[index]!)
    return units.filter((unit) => unit instanceof Race || (!unit.dropped && unit.replan !== 'applied'))
  }

  findBrokenSink(): NodeOrRace | undefined {
    return this.anyBroken ? this.listSinks().find(({ edge }) => edge === 'broken') : undefined
  }
}
