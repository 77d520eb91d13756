import type { Graph, Vertex } from '../../plan/graph.ts'
import { computeLayeredLayout, LAYOUT_GAP, type LayoutBlock, type Point } from '../../plan/layered-layout.ts'
import { getOwn, isObject, type Json, type JsonObject } from '../../plan/values/json.ts'
import type { Layout } from '../editing/edits.ts'
import { CARD_SIZE, RACE_PADDING } from './geometry.ts'
import { PositionAllocator } from './position-allocator.ts'

/** Far above this value, the offset to the next free position is lost to floating-point rounding. */
const MAX_COORDINATE = 1e9

function isCoordinate(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) < MAX_COORDINATE
}

function isPoint(point: Json): boolean {
  return isObject(point) && isCoordinate(point.x) && isCoordinate(point.y)
}

export function parseLayout({ layout }: JsonObject): Layout {
  if (!isObject(layout)) return {}
  const isValid = Object.values(layout).every(isPoint)
  return (isValid
    ? layout
    : Object.fromEntries(Object.entries(layout).filter(([, point]) => isPoint(point)))) as unknown as Layout
}

/** Returns the members of a race vertex, or `[vertex]` for a node. */
function getMembers(vertex: Vertex): Vertex[] {
  return vertex.spec ? [vertex] : vertex.ins.map(({ from }) => from)
}

/** Converts `graph` to layout blocks. A race becomes one block, so that its members stay adjacent. */
export function createLayoutBlocks(graph: Graph): {
  blocks: LayoutBlock[]
  positions: (origins: readonly Point[]) => Layout
} {
  const heads = graph.vertices.filter((vertex) => !vertex.race)
  const indexByHead = new Map(heads.map((head, index) => [head, index]))
  const blocks = heads.map((head): LayoutBlock => {
    const members = getMembers(head)
    const after = new Set(members.flatMap(({ ins }) => ins.map(({ from }) => indexByHead.get(from)!)))
    after.delete(indexByHead.get(head)!)
    const height = head.spec
      ? CARD_SIZE.height
      : RACE_PADDING.top + members.length * (CARD_SIZE.height + RACE_PADDING.between)
    return { width: CARD_SIZE.width, height, level: head.level, after: [...after] }
  })
  const positionMembers = (head: Vertex, { x, y }: Point): [string, Point][] =>
    getMembers(head).map(({ name }, row) => [
      name,
      { x, y: head.spec ? y : y + RACE_PADDING.top + row * (CARD_SIZE.height + RACE_PADDING.between) },
    ])
  return {
    blocks,
    positions: (origins) => Object.fromEntries(heads.flatMap((head, index) => positionMembers(head, origins[index]!))),
  }
}

const innerLayouts = new WeakMap<Graph, Layout>()

/** Returns a cached, synchronous layout for a `graph` with no saved positions, such as a group's body. */
function computeInnerLayout(graph: Graph): Layout {
  if (!innerLayouts.has(graph)) {
    const { blocks, positions } = createLayoutBlocks(graph)
    innerLayouts.set(graph, positions(computeLayeredLayout(blocks)))
  }
  return innerLayouts.get(graph)!
}

/**
 * Returns a position for each of `vertices`. A vertex missing from `saved` is positioned to the right of its
 * dependencies, in insertion order, so existing vertices never move.
 */
export function computePositions(graph: Graph, vertices: readonly Vertex[], saved: Layout): Map<string, Point> {
  // A graph with no saved positions gets a complete layout synchronously.
  const layout = graph.vertices.some(({ name }) => getOwn(saved, name)) ? saved : computeInnerLayout(graph)
  const positions = new Map<string, Point>()
  const unpositioned = vertices.filter(({ name }) => {
    const position = getOwn(layout, name)
    return !position || !positions.set(name, position)
  })
  const allocator = new PositionAllocator(unpositioned.length ? positions.values() : [])
  const getKnownPositions = (dependencies: Vertex[]): Point[] =>
    dependencies.flatMap(getMembers).flatMap(({ name }) => positions.get(name) ?? [])
  let previous: Point = positions.values().next().value ?? { x: 0, y: 0 }
  for (const vertex of unpositioned) {
    const rightmost = getKnownPositions(vertex.ins.map(({ from }) => from)).reduce<Point | undefined>(
      (a, b) => (a && a.x >= b.x ? a : b),
      undefined,
    )
    previous = allocator.allocateNear(
      rightmost ? { x: rightmost.x + CARD_SIZE.width + LAYOUT_GAP.x, y: rightmost.y } : previous,
    )
    positions.set(vertex.name, previous)
  }
  return positions
}

/** Returns the position of every top-level node of `graph`, including those missing from `layout`. */
export function completeLayout(layout: Layout, graph: Graph): Layout {
  const nodes = graph.vertices.filter(({ spec }) => spec)
  return Object.fromEntries(computePositions(graph, nodes, layout))
}
