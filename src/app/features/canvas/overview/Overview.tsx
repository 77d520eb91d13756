import { useViewportStore } from '@xyflow/react'
import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import { getViewportBounds, type Box, type Size } from '../../../graph/geometry.ts'
import type { SceneHighlights } from '../../../graph/highlights.ts'
import type { Scene } from '../../../graph/scene.ts'
import { CanvasBuffer } from './canvas-buffer.ts'
import { paintBackground } from './paint.ts'
import { usePaintedNodes, useTheme, type PaintArea } from './use-painting.ts'

/** Pixels painted beyond each side of the viewport, so that a pan only translates the bitmap. */
const OVERSCAN_PX = 160
/**
 * During a zoom, the bitmap is scaled by up to this factor. It is repainted `REPAINT_DEBOUNCE_MS` after the zoom stops.
 */
const MAX_SCALE = 2
const REPAINT_DEBOUNCE_MS = 120

function getPaintArea([x, y, zoom]: readonly [number, number, number], { width, height }: Size): PaintArea {
  const size = { width: Math.round(width) + 2 * OVERSCAN_PX, height: Math.round(height) + 2 * OVERSCAN_PX }
  return { region: getViewportBounds([x + OVERSCAN_PX, y + OVERSCAN_PX, zoom], size), size }
}

function containsBox(outer: Box, { x, y, width, height }: Box): boolean {
  return x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height
}

/** Paints `scene` as colored boxes on a bitmap. Used when too many nodes are in view to render as cards. */
export function Overview({ scene, highlights }: { scene: Scene; highlights: SceneHighlights }): ReactNode {
  const transform = useViewportStore((view) => view.transform)
  const width = useViewportStore((view) => view.width)
  const height = useViewportStore((view) => view.height)
  const [x, y, zoom] = transform
  const [paintArea, setPaintArea] = useState(() => getPaintArea(transform, { width, height }))
  const { region, size } = paintArea
  const scale = (zoom * region.width) / size.width
  if (scale > MAX_SCALE || !containsBox(region, getViewportBounds(transform, { width, height })))
    setPaintArea(getPaintArea(transform, { width, height }))
  const isUnscaled = Math.abs(scale - 1) < 1e-6
  useEffect(() => {
    const timer = isUnscaled
      ? undefined
      : setTimeout(() => setPaintArea(getPaintArea(transform, { width, height })), REPAINT_DEBOUNCE_MS)
    return () => clearTimeout(timer)
  }, [isUnscaled, transform, width, height])

  const background = useRef<HTMLCanvasElement>(null)
  const theme = useTheme()
  useLayoutEffect(
    () => paintBackground(new CanvasBuffer(background.current!, region, size), scene),
    [scene, region, size, theme],
  )
  const nodes = usePaintedNodes(scene, highlights, paintArea, 5)
  const [left, top] = [Math.round(region.x * zoom + x), Math.round(region.y * zoom + y)]
  const style = { ...size, transform: `translate(${left}px, ${top}px) scale(${isUnscaled ? 1 : scale})` }
  return (
    <>
      <canvas ref={background} className="overview-background" style={style} aria-hidden />
      <canvas ref={nodes} className="overview" style={style} aria-hidden />
    </>
  )
}
