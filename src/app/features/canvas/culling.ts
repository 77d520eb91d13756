import { isOverlapping, type Box } from '../../graph/geometry.ts'
import type { Scene, SceneNode } from '../../graph/scene.ts'

/** A scene within these counts is rendered in full, regardless of the viewport. */
const CULLING_THRESHOLD = { nodes: 400, edges: 1000 }
/**
 * The limits on elements rendered near the viewport in a larger scene. With more nodes in view, `Overview` paints the
 * scene instead.
 */
const MAX_RENDERED = { nodes: 200, edges: 400 }
/** The maximum cost mounted per animation frame. A blank card costs 1, and a detailed card `DETAILED_CARD_COST`. */
const FRAME_BUDGET = 120
const DETAILED_CARD_COST = 3

/**
 * The elements passed to React Flow. A node that is not in `detailed` is rendered as a blank block in its status color.
 */
export interface RenderedScene extends Pick<Scene, 'nodes' | 'races' | 'edges'> {
  detailed: ReadonlySet<SceneNode>
}

/** Returns whether every card can be mounted with its content in one frame. */
export function fitsFrameBudget({ nodes }: Scene): boolean {
  return nodes.length * DETAILED_CARD_COST <= FRAME_BUDGET
}

/**
 * Returns the elements of `scene` to render for `view`, or null if `Overview` must paint it. `isZoomedOut` means that
 * text is too small to read.
 */
export function cullScene(scene: Scene, view: Box | null, isZoomedOut: boolean): RenderedScene | null {
  const isInView = (box: Box): boolean => view === null || isOverlapping(box, view)
  const inView = isZoomedOut ? [] : scene.nodes.filter(isInView)
  const detailed = new Set(inView)
  if (scene.nodes.length <= CULLING_THRESHOLD.nodes && scene.edges.length <= CULLING_THRESHOLD.edges)
    return { ...scene, detailed }
  if (isZoomedOut || inView.length > MAX_RENDERED.nodes) return null
  // An edge needs both endpoints mounted, so off-screen endpoints are included. Above the limit, the shortest edges are
  // selected.
  const edges = scene.edges
    .filter(({ from, to }) => isInView(from) || isInView(to))
    .map((edge) => ({ edge, length: Math.abs(edge.to.x - edge.from.x) + Math.abs(edge.to.y - edge.from.y) }))
    .toSorted((a, b) => a.length - b.length)
    .slice(0, MAX_RENDERED.edges)
    .map(({ edge }) => edge)
  const endpoints = new Set<Box>([...inView, ...edges.flatMap(({ from, to }) => [from, to])])
  return {
    nodes: scene.nodes.filter((node) => endpoints.has(node)),
    races: scene.races.filter((race) => endpoints.has(race) || isInView(race)),
    edges,
    detailed,
  }
}

/** Mounts cards in batches of `FRAME_BUDGET` per frame, starting with those in the viewport. */
export class IncrementalMounter {
  /** The cost of each mounted card, by node id. */
  private costById = new Map<string, number>()

  mountBatch(target: RenderedScene | null): { rendered: RenderedScene | null; complete: boolean } {
    const previousCosts = this.costById
    this.costById = new Map()
    if (!target) return { rendered: null, complete: true }
    let remainingBudget = FRAME_BUDGET
    for (const node of new Set([...target.detailed, ...target.nodes])) {
      const [previousCost, cost] = [previousCosts.get(node.id) ?? 0, target.detailed.has(node) ? DETAILED_CARD_COST : 1]
      remainingBudget -= Math.max(0, cost - previousCost)
      this.costById.set(node.id, remainingBudget < 0 ? Math.min(previousCost, cost) : cost)
    }
    if (remainingBudget >= 0) return { rendered: target, complete: true }
    const isMounted = ({ id }: { id: string }): boolean => this.costById.get(id) !== 0
    const nodes = target.nodes.filter(isMounted)
    const edges = target.edges.filter(({ from, to }) => ('members' in from || isMounted(from)) && isMounted(to))
    const detailed = new Set(nodes.filter(({ id }) => this.costById.get(id) === DETAILED_CARD_COST))
    return { rendered: { nodes, races: target.races, edges, detailed }, complete: false }
  }
}
