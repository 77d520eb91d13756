import type { RunHistory } from '../../core/log/history.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import type { Scope } from '../../core/log/scope.ts'
import type { TestExpression } from '../../plan/expressions/condition.ts'
import type { Graph, Link, Vertex } from '../../plan/graph.ts'
import { matchEqualityTest } from '../../plan/joins.ts'
import { LAYOUT_GAP, type Point } from '../../plan/layered-layout.ts'
import type { PlanNode } from '../../plan/schema.ts'
import { getBodyGraph, getCaseNames, getGroupBody, isLoop, type NodeSpec } from '../../plan/spec.ts'
import type { Layout } from '../editing/edits.ts'
import { computePositions } from './layout.ts'
import { getBounds, CARD_SIZE, FRAME_PADDING, resolveOverlaps, getRaceBounds, type Box } from './geometry.ts'

/** The maximum drawn children per loop, and added nodes per container. Any others are only counted. */
const MAX_LOOP_CHILDREN = 48
const MAX_ADDED_NODES = 500
const LOOP_GRID_ROWS = 6

export interface SceneNode extends Box {
  id: string
  source: PlanNode
  /** Null when a plan is shown, and inside a group that has not started. */
  run: RunNode | null
  /** Whether the node represents a whole loop rather than one iteration. */
  loop: boolean
  fold: 'folded' | 'unfolded' | null
  depth: number
  /** The position in the layout, before `resolveOverlaps` shifts it. Null if the node is not draggable. */
  layoutPosition: Point | null
  /** The number of children that are not drawn. */
  hiddenCount: number
}

export interface SceneRace extends Box {
  id: string
  name: string
  members: SceneNode[]
  depth: number
}

export interface SceneEdge {
  id: string
  from: SceneNode | SceneRace
  to: SceneNode
  soft: boolean
  /** The names of the branch cases that select this edge. */
  label: string
}

export interface Scene {
  nodes: SceneNode[]
  races: SceneRace[]
  edges: SceneEdge[]
  /** The number of added nodes that are not drawn. */
  hiddenCount: number
}

/** A run's `history`, and the event `seq` at which its graph is drawn. */
export interface RunCursor {
  history: RunHistory
  seq: number
}

interface DrawnNode {
  node: SceneNode
  /** The boxes nested in `node`, which are translated with it. */
  descendants: Box[]
}

export function buildScene(
  graph: Graph,
  layout: Layout,
  unfolded: ReadonlyMap<string, boolean>,
  cursor: RunCursor | null,
): Scene {
  const builder = new SceneBuilder(unfolded, cursor)
  builder.drawGraph(graph, cursor?.history.state.root ?? null, '', layout, 0)
  return builder.scene
}

export function getSceneBounds({ nodes, races }: Scene): Box {
  return getBounds([...nodes, ...races])
}

class SceneBuilder {
  readonly scene: Scene = { nodes: [], races: [], edges: [], hiddenCount: 0 }

  constructor(
    private readonly unfolded: ReadonlyMap<string, boolean>,
    private readonly cursor: RunCursor | null,
  ) {}

  /** Adds one container's nodes, races and edges to the scene. Returns all of its boxes, including nested ones. */
  drawGraph(original: Graph, scope: Scope | null, prefix: string, layout: Layout, depth: number): Box[] {
    const graph = scope ? this.cursor!.history.getGraphAt(scope, this.cursor!.seq) : original
    const vertices = this.listVisibleVertices(graph, scope, original.vertices.length + MAX_ADDED_NODES)
    const positions = computePositions(original, vertices, layout)
    const endpoints = Array<SceneNode | SceneRace | undefined>(graph.vertices.length)
    const drawn = vertices.map((vertex) => {
      const run = scope?.findNode(vertex.name) ?? null
      const layoutPosition = positions.get(vertex.name)!
      const item = this.drawNode(run?.id ?? prefix + vertex.name, vertex.spec!, run, depth)
      item.node.x = layoutPosition.x
      item.node.y = layoutPosition.y
      item.node.layoutPosition = depth === 0 ? layoutPosition : null
      endpoints[vertex.index] = item.node
      return item
    })
    resolveOverlaps(drawn.map(({ node }) => node))

    for (const { race } of vertices) {
      if (!race || endpoints[race.index]) continue
      const members = race.ins.flatMap(({ from }) => (endpoints[from.index] as SceneNode | undefined) ?? [])
      endpoints[race.index] = this.drawRace(race, prefix, members, depth)
    }
    for (const { ins, index } of vertices) {
      for (const link of ins) {
        const from = endpoints[link.from.index]
        if (from) this.drawEdge(from, endpoints[index] as SceneNode, !link.hard, formatCaseLabel(link))
      }
    }
    return [...drawn.flatMap(translateDescendants), ...endpoints.filter((endpoint) => endpoint !== undefined)]
  }

  private listVisibleVertices({ vertices }: Graph, scope: Scope | null, maxCount: number): Vertex[] {
    const visible = vertices
      .slice(0, maxCount)
      .filter(({ spec, name }) => spec && (!scope || scope.findNode(name)!.addedAt <= this.cursor!.seq))
    if (vertices.length > maxCount)
      this.scene.hiddenCount += Math.max(
        0,
        scope!.units.findLastIndex((unit) => 'addedAt' in unit && unit.addedAt <= this.cursor!.seq) + 1 - maxCount,
      )
    return visible
  }

  private drawNode(id: string, spec: NodeSpec, run: RunNode | null, depth: number): DrawnNode {
    const loop = isLoop(spec)
    const node: SceneNode = {
      id,
      source: spec.source,
      run,
      loop,
      fold: null,
      depth,
      layoutPosition: null,
      hiddenCount: 0,
      x: 0,
      y: 0,
      ...CARD_SIZE,
    }
    this.scene.nodes.push(node)
    const scopes = run?.scopes?.filter((scope) => scope.index === null || scope.body.addedAt <= this.cursor!.seq) ?? []
    // A group that has not started, including a loop's body, is drawn from its definition. A sub-agent has steps only
    // after it starts.
    const groupBody = getGroupBody(loop ? getBodyGraph(spec)!.vertices[0]!.spec! : spec)
    const template = groupBody ?? (spec.work.kind === 'group' && scopes.length > 0 ? spec.work.body : null)
    if (!template && scopes.length === 0) return { node, descendants: [] }
    // Loops and sub-agents are collapsed by default in a run, so that new children do not shift the layout.
    node.fold = (this.unfolded.get(id) ?? (groupBody !== null && !(loop && this.cursor))) ? 'unfolded' : 'folded'
    if (node.fold === 'folded') return { node, descendants: [] }

    const descendants =
      loop && scopes.length
        ? this.drawRounds(node, scopes)
        : this.drawGraph(template!, scopes[0] ?? null, `${id}/`, {}, depth + 1)
    const bounds = getBounds(descendants)
    for (const box of descendants)
      Object.assign(box, { x: box.x - bounds.x + FRAME_PADDING, y: box.y - bounds.y + CARD_SIZE.height })
    Object.assign(node, {
      width: bounds.width + 2 * FRAME_PADDING,
      height: bounds.height + CARD_SIZE.height + FRAME_PADDING,
    })
    return { node, descendants }
  }

  /**
   * Draws `for_each` items in columns, and `repeat` rounds in one connected row. Above `MAX_LOOP_CHILDREN`, failed
   * iterations have priority.
   */
  private drawRounds(loopNode: SceneNode, scopes: readonly Scope[]): Box[] {
    const failedScopes =
      scopes.length > MAX_LOOP_CHILDREN
        ? scopes.filter(({ body }) => body.status === 'failed').slice(0, MAX_LOOP_CHILDREN / 2)
        : []
    const shown = [...new Set([...failedScopes, ...scopes.slice(0, MAX_LOOP_CHILDREN)])]
      .slice(0, MAX_LOOP_CHILDREN)
      .toSorted((a, b) => a.index! - b.index!)
    loopNode.hiddenCount = scopes.length - shown.length
    const rows = loopNode.source.repeat ? 1 : LOOP_GRID_ROWS
    const origin = { x: 0, y: 0, maxWidth: 0 }
    let previous: SceneNode | undefined
    return shown.flatMap((scope, index) => {
      const firstNodeIndex = this.scene.nodes.length
      const boxes = this.drawGraph(
        getBodyGraph(scope.container!.spec)!,
        scope,
        `${scope.body.id}/`,
        {},
        loopNode.depth + 1,
      )
      const bounds = getBounds(boxes)
      if (index > 0 && index % rows === 0)
        Object.assign(origin, {
          x: origin.x + origin.maxWidth + (rows > 1 ? LAYOUT_GAP.y : LAYOUT_GAP.x / 2),
          y: 0,
          maxWidth: 0,
        })
      for (const box of boxes) Object.assign(box, { x: box.x - bounds.x + origin.x, y: box.y - bounds.y + origin.y })
      Object.assign(origin, {
        y: origin.y + bounds.height + LAYOUT_GAP.y / 2,
        maxWidth: Math.max(origin.maxWidth, bounds.width),
      })
      if (previous && rows === 1) this.drawEdge(previous, this.scene.nodes[firstNodeIndex]!, false, '')
      previous = this.scene.nodes[firstNodeIndex]
      return boxes
    })
  }

  private drawRace({ name }: Vertex, prefix: string, members: SceneNode[], depth: number): SceneRace {
    const race = { id: prefix + name, name, members, depth, ...getRaceBounds(members) }
    this.scene.races.push(race)
    return race
  }

  private drawEdge(from: SceneEdge['from'], to: SceneNode, soft: boolean, label: string): void {
    this.scene.edges.push({ id: JSON.stringify([from.id, to.id]), from, to, soft, label })
  }
}

function translateDescendants({ node, descendants }: DrawnNode): Box[] {
  for (const box of descendants) Object.assign(box, { x: box.x + node.x, y: box.y + node.y })
  return descendants
}

function formatCaseLabel({ from, to }: Link): string {
  if (!from.spec || !getCaseNames(from.spec) || !to.spec!.condition) return ''
  const listCaseNames = (test: TestExpression): string[] => {
    if (test.kind === 'and' || test.kind === 'or') return [...listCaseNames(test.left), ...listCaseNames(test.right)]
    const [name, text] = matchEqualityTest(test) ?? []
    return name === from.name ? [text!] : []
  }
  return listCaseNames(to.spec!.condition.test).join(', ')
}

export function getSourceNodes({ from }: SceneEdge): RunNode[] {
  return ('members' in from ? from.members : [from]).flatMap(({ run }) => run ?? [])
}
