import { useViewportStore } from '@xyflow/react'
import { useEffect, useMemo, useState } from 'react'
import { getViewportBounds } from '../../graph/geometry.ts'
import { IncrementalMounter, fitsFrameBudget, cullScene, type RenderedScene } from './culling.ts'
import type { Scene } from '../../graph/scene.ts'

/**
 * The viewport is rounded outward to cells of at least this many pixels, so that small pans do not change the culled
 * set.
 */
const VIEW_GRID_PX = 40

/**
 * Returns the mounted part of `scene`, and whether the overview is visible. The overview stays visible until all cards
 * are mounted.
 */
export function useRenderedScene(
  scene: Scene,
  isZoomedOut: boolean,
): { rendered: RenderedScene | null; overview: boolean } {
  const key = useViewportStore(({ transform, width, height }) => {
    if (isZoomedOut || fitsFrameBudget(scene)) return ''
    const cellSize = 2 ** Math.ceil(Math.log2(VIEW_GRID_PX / transform[2]))
    const view = getViewportBounds(transform, { width, height })
    const [left, top] = [Math.floor(view.x / cellSize - 0.5), Math.floor(view.y / cellSize - 0.5)]
    return [left, top, Math.ceil(view.width / cellSize) + 2, Math.ceil(view.height / cellSize) + 2]
      .map((cellCount) => cellCount * cellSize)
      .join()
  })
  const target = useMemo(() => {
    const [x, y, width, height] = key.split(',').map(Number) as [number, number, number, number]
    return cullScene(scene, key ? { x, y, width, height } : null, isZoomedOut)
  }, [scene, key, isZoomedOut])

  const [mounter] = useState(() => new IncrementalMounter())
  const [frame, setFrame] = useState(0)
  const { rendered, complete } = useMemo(() => ({ frame, ...mounter.mountBatch(target) }), [mounter, target, frame])
  useEffect(() => {
    if (complete) return undefined
    const frameId = requestAnimationFrame(() => setFrame(frame + 1))
    return () => cancelAnimationFrame(frameId)
  }, [complete, frame])

  const [overview, setOverview] = useState(false)
  if (complete && overview !== (rendered === null)) setOverview(rendered === null)
  return { rendered, overview }
}
