import { isError } from '../../../../plan/problem.ts'
import { CARD_SIZE, isOverlapping, type Box } from '../../../graph/geometry.ts'
import { isInChain, type SceneHighlights } from '../../../graph/highlights.ts'
import type { Scene, SceneEdge, SceneNode } from '../../../graph/scene.ts'
import type { RunSessionState } from '../../../state/run-session.ts'
import type { CanvasBuffer } from './canvas-buffer.ts'
import { PAINT_ORDER, type PaintStatus } from './colors.ts'

const MAX_OUTLINES = 60
/** The maximum total line length in pixels: `edges` for the static background, and `highlights` for each repaint. */
const MAX_STROKE_PIXELS = { edges: 300_000, highlights: 20_000 }
const MIN_LABEL_ZOOM = 0.2

function intersectsBox({ from, to }: SceneEdge, { x, y, width, height }: Box): boolean {
  return (
    Math.min(from.x, to.x) < x + width &&
    Math.max(from.x + from.width, to.x) > x &&
    Math.min(from.y, to.y) < y + height &&
    Math.max(from.y + from.height, to.y + to.height) > y
  )
}

/** Paints the frames and edges, which do not depend on the cursor. */
export function paintBackground(buffer: CanvasBuffer, { nodes, races, edges }: Scene): void {
  const frames = [...nodes.filter(({ fold }) => fold === 'unfolded'), ...races]
  buffer.fillBoxes(
    frames.filter((frame) => isOverlapping(frame, buffer.region)),
    buffer.colors.frame,
  )
  buffer.drawEdges(
    edges.filter((edge) => intersectsBox(edge, buffer.region)),
    buffer.colors.line,
    1,
    MAX_STROKE_PIXELS.edges,
  )
}

/** Returns each node's status at `cursor`. In a plan, a node with a validation error is `failed`. */
export function getPaintStatuses(
  { nodes }: Scene,
  { problemsByNode }: SceneHighlights,
  cursor: RunSessionState | undefined,
): PaintStatus[] {
  return nodes.map(({ id, run }) => {
    if (run)
      return cursor?.history.state.nodes[run.ordinal] === run
        ? cursor.history.getOverviewStatusAt(run, cursor.seq)
        : 'pending'
    const problem = problemsByNode.size > 0 && problemsByNode.get(id)
    return problem ? (isError(problem) ? 'failed' : 'degraded') : 'planned'
  })
}

/**
 * Paints the nodes, the edges that propagate a failure, and the selection. `outlineMargin` is the gap between a node
 * and its outline, in CSS pixels.
 */
export function paintNodes(
  buffer: CanvasBuffer,
  scene: Scene,
  statuses: readonly PaintStatus[],
  highlights: SceneHighlights,
  outlineMargin: number,
): void {
  const { colors, region } = buffer
  const nodesByStatus = Object.fromEntries(
    PAINT_ORDER.map((status): [PaintStatus, SceneNode[]] => [status, []]),
  ) as Record<PaintStatus, SceneNode[]>
  scene.nodes.forEach((node, index) => {
    if (node.fold !== 'unfolded' && isOverlapping(node, region)) nodesByStatus[statuses[index]!].push(node)
  })
  const { failed, blocked } = nodesByStatus
  if (blocked.length)
    buffer.drawEdges(listBrokenEdges(scene, statuses, region), colors.failed, 1, MAX_STROKE_PIXELS.highlights)
  for (const status of PAINT_ORDER)
    buffer.fillBoxes(nodesByStatus[status], colors[status], status === 'failed' ? 4 : undefined)
  if (failed.length <= MAX_OUTLINES) buffer.outlineBoxes(failed, colors.failed, outlineMargin)

  if (highlights.chain.size)
    buffer.drawEdges(
      scene.edges.filter((edge) => isInChain(edge, highlights) && intersectsBox(edge, region)),
      colors.accent,
      2,
      MAX_STROKE_PIXELS.highlights,
    )
  const selected = highlights.selected.size
    ? scene.nodes.filter((node) => isOverlapping(node, region) && highlights.selected.has(node.id))
    : []
  if (selected.length <= MAX_OUTLINES) buffer.outlineBoxes(selected, colors.accent, outlineMargin - 1)
  else buffer.fillBoxes(selected, colors.accent)
  if (buffer.scaleX >= MIN_LABEL_ZOOM * devicePixelRatio)
    for (const status of PAINT_ORDER) paintNames(buffer, nodesByStatus[status], status)
}

function listBrokenEdges({ nodes, edges }: Scene, statuses: readonly PaintStatus[], region: Box): SceneEdge[] {
  const getNodesWithStatus = (status: PaintStatus): Set<Box> =>
    new Set(nodes.filter((_, index) => statuses[index] === status))
  const [failed, blocked] = [getNodesWithStatus('failed'), getNodesWithStatus('blocked')]
  const isBroken = (endpoint: SceneEdge['from']): boolean =>
    'members' in endpoint ? endpoint.members.every(isBroken) : blocked.has(endpoint) || failed.has(endpoint)
  return edges.filter(
    (edge) => !edge.soft && blocked.has(edge.to) && isBroken(edge.from) && intersectsBox(edge, region),
  )
}

function paintNames(buffer: CanvasBuffer, nodes: readonly SceneNode[], status: PaintStatus): void {
  const { context, colors } = buffer
  const fontSize = Math.min(12 * devicePixelRatio, CARD_SIZE.height * buffer.scaleX * 0.62)
  const maxLength = Math.floor((CARD_SIZE.width * buffer.scaleX) / (fontSize * 0.6)) - 1
  const hasDarkFill = PAINT_ORDER.indexOf(status) >= PAINT_ORDER.indexOf('done') && status !== 'blocked'
  Object.assign(context, {
    font: `${fontSize}px system-ui`,
    textAlign: 'center',
    textBaseline: 'middle',
    fillStyle: colors[hasDarkFill ? 'light-text' : 'text'],
  })
  for (const node of nodes) {
    const { x, y, width, height } = buffer.toPixelBox(node)
    const name = node.source.name ?? node.source.id
    context.fillText(
      name.length > maxLength ? `${name.slice(0, maxLength - 1)}…` : name,
      x + width / 2,
      y + height / 2,
      width - 4,
    )
  }
}
