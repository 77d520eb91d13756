import { getViewportForBounds, useReactFlow, useViewportStore } from '@xyflow/react'
import { useEffect, useEffectEvent } from 'react'
import { getSceneBounds, type Scene } from '../../graph/scene.ts'
import { useView } from '../../state/hooks.tsx'

/**
 * At `min`, a chain of 200,000 nodes fits the viewport. Below `minDetailed`, text is unreadable and cards are blocks in
 * their status color.
 */
export const ZOOM = { min: 1e-5, minDetailed: 0.3, readable: 0.5, max: 2 } as const
export const FIT_PADDING = { top: '52px', bottom: '58px', x: '24px' } as const

/** Handles `focus` requests: fits the whole `scene`, or centers one node unless it is already visible. */
export function useFocus(scene: Scene): void {
  const flow = useReactFlow()
  const focus = useView((view) => view.focus)
  const width = useViewportStore((view) => view.width)
  const height = useViewportStore((view) => view.height)
  const measured = width > 0 && height > 0

  const focusViewport = useEffectEvent((id: string | undefined) => {
    if (id === undefined)
      return void flow.setViewport(getViewportForBounds(getSceneBounds(scene), width, height, ZOOM.min, 1, FIT_PADDING))
    // If the node is not drawn, its innermost drawn container is used.
    const node = scene.nodes.findLast(
      (candidate) => id === candidate.id || id.startsWith(`${candidate.id}[`) || id.startsWith(`${candidate.id}/`),
    )
    if (!node) return
    const { x, y, zoom } = flow.getViewport()
    const [left, top] = [node.x * zoom + x, node.y * zoom + y]
    if (
      zoom >= ZOOM.readable &&
      left >= 0 &&
      top >= 0 &&
      left + node.width * zoom <= width &&
      top + node.height * zoom <= height
    )
      return
    const prefersReducedMotion = matchMedia('(prefers-reduced-motion: reduce)').matches
    const fitZoom = getViewportForBounds(node, width, height, ZOOM.min, ZOOM.max, FIT_PADDING).zoom
    void flow.setCenter(node.x + node.width / 2, node.y + node.height / 2, {
      zoom: Math.min(fitZoom, zoom < ZOOM.readable ? 0.8 : zoom),
      // No animation when zoomed far out, because each frame would repaint the overview.
      duration: prefersReducedMotion || zoom < ZOOM.minDetailed / 2 ? 0 : 250,
    })
  })

  // Fits the scene again when the canvas width changes, for example when the YAML pane opens.
  useEffect(() => {
    if (measured) focusViewport(undefined)
  }, [measured, width])
  useEffect(() => {
    if (measured) focusViewport(focus.id)
  }, [focus, measured])
}
