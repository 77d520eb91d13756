import { Panel, useReactFlow, useViewportStore } from '@xyflow/react'
import { useMemo, type PointerEvent, type ReactNode } from 'react'
import { getViewportBounds, type Box } from '../../../graph/geometry.ts'
import type { SceneHighlights } from '../../../graph/highlights.ts'
import { getSceneBounds, type Scene } from '../../../graph/scene.ts'
import { t } from '../../../ui/i18n/translate.ts'
import { usePaintedNodes } from './use-painting.ts'

const SIZE = { width: 160, height: 96 }
const PADDING = 8
/** A very flat or narrow graph is stretched to this many pixels, so that it does not collapse to a line. */
const MIN_SPAN_PX = 16
const NODES_PER_THROTTLE_MS = 40

function getMinimapRegion({ x, y, width, height }: Box): Box {
  const fitScale = Math.min((SIZE.width - 2 * PADDING) / width, (SIZE.height - 2 * PADDING) / height, 0.15)
  const [regionWidth, regionHeight] = [
    SIZE.width / Math.max(fitScale, MIN_SPAN_PX / width),
    SIZE.height / Math.max(fitScale, MIN_SPAN_PX / height),
  ]
  return {
    x: x + (width - regionWidth) / 2,
    y: y + (height - regionHeight) / 2,
    width: regionWidth,
    height: regionHeight,
  }
}

/** Shows the whole `scene` with node statuses and the viewport. Clicking or dragging pans, and the wheel zooms. */
export function MiniMap({ scene, highlights }: { scene: Scene; highlights: SceneHighlights }): ReactNode {
  const flow = useReactFlow()
  const region = useMemo(() => getMinimapRegion(getSceneBounds(scene)), [scene])
  const canvas = usePaintedNodes(
    scene,
    highlights,
    { region, size: SIZE },
    3,
    scene.nodes.length / NODES_PER_THROTTLE_MS,
  )
  const panToPointer = ({ currentTarget, pointerId, clientX, clientY }: PointerEvent): void => {
    if (!currentTarget.hasPointerCapture(pointerId)) return
    const { left, top, width, height } = currentTarget.getBoundingClientRect()
    const [x, y] = [
      region.x + ((clientX - left) / width) * region.width,
      region.y + ((clientY - top) / height) * region.height,
    ]
    void flow.setCenter(x, y, { zoom: flow.getZoom() })
  }
  return (
    <Panel position="bottom-right" className="minimap">
      <canvas
        ref={canvas}
        style={SIZE}
        role="img"
        aria-label={t('canvas.minimap')}
        onPointerDown={(event) => (event.currentTarget.setPointerCapture(event.pointerId), panToPointer(event))}
        onPointerMove={panToPointer}
        onWheel={({ deltaY }) => void flow.zoomTo(flow.getZoom() * 2 ** (-Math.sign(deltaY) / 4))}
      />
      <ViewFrame region={region} />
    </Panel>
  )
}

function ViewFrame({ region }: { region: Box }): ReactNode {
  const transform = useViewportStore((view) => view.transform)
  const width = useViewportStore((view) => view.width)
  const height = useViewportStore((view) => view.height)
  const view = getViewportBounds(transform, { width, height })
  const toPercent = (fraction: number): string => `${100 * Math.max(-0.05, Math.min(1.05, fraction))}%`
  const inset = [
    (view.y - region.y) / region.height,
    1 - (view.x + view.width - region.x) / region.width,
    1 - (view.y + view.height - region.y) / region.height,
    (view.x - region.x) / region.width,
  ]
  return <div className="minimap-view" style={{ inset: inset.map(toPercent).join(' ') }} />
}
