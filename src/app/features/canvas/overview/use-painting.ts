import { useLayoutEffect, useRef, useSyncExternalStore, type RefObject } from 'react'
import type { Box, Size } from '../../../graph/geometry.ts'
import type { SceneHighlights } from '../../../graph/highlights.ts'
import type { Scene } from '../../../graph/scene.ts'
import { useRunSession, useSettings } from '../../../state/hooks.tsx'
import { CanvasBuffer } from './canvas-buffer.ts'
import { getPaintStatuses, paintNodes } from './paint.ts'

/** A `region` of the scene, and the `size` in CSS pixels at which it is painted. */
export interface PaintArea {
  region: Box
  size: Size
}

const DARK_SCHEME_QUERY = matchMedia('(prefers-color-scheme: dark)')

function subscribeToColorScheme(onChange: () => void): () => void {
  DARK_SCHEME_QUERY.addEventListener('change', onChange)
  return () => DARK_SCHEME_QUERY.removeEventListener('change', onChange)
}

/** Returns a key that changes whenever the theme or the system color scheme does. */
export function useTheme(): string {
  return `${useSettings((settings) => settings.theme)} ${useSyncExternalStore(subscribeToColorScheme, () => DARK_SCHEME_QUERY.matches)}`
}

/**
 * Returns a canvas ref on which the nodes are painted with their status at the cursor. Repaints only after a status
 * change, and at most once per `throttleMs`.
 */
export function usePaintedNodes(
  scene: Scene,
  highlights: SceneHighlights,
  { region, size }: PaintArea,
  outlineMargin: number,
  throttleMs = 0,
): RefObject<HTMLCanvasElement | null> {
  const canvas = useRef<HTMLCanvasElement>(null)
  const theme = useTheme()
  const run = useRunSession()
  useLayoutEffect(() => {
    let paintedStatuses: ReturnType<typeof getPaintStatuses> | undefined
    let frameId: number | undefined
    let nextPaintTime = 0
    const paintFrame = (now: number): void => {
      frameId = now < nextPaintTime ? requestAnimationFrame(paintFrame) : undefined
      if (frameId) return
      nextPaintTime = now + throttleMs
      const statuses = getPaintStatuses(scene, highlights, run?.state)
      if (!paintedStatuses?.every((status, index) => status === statuses[index]))
        paintNodes(new CanvasBuffer(canvas.current!, region, size), scene, statuses, highlights, outlineMargin)
      paintedStatuses = statuses
    }
    paintFrame(performance.now())
    const unsubscribe = run?.subscribe(
      ({ seq }, previous) => seq !== previous.seq && (frameId ??= requestAnimationFrame(paintFrame)),
    )
    return () => {
      unsubscribe?.()
      cancelAnimationFrame(frameId ?? 0)
    }
  }, [scene, highlights, region, size, outlineMargin, throttleMs, theme, run])
  return canvas
}
