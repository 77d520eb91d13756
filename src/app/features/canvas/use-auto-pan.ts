import { getViewportForBounds, useReactFlow, useViewportStore } from '@xyflow/react'
import { useEffect, useEffectEvent } from 'react'
import { getBounds } from '../../graph/geometry.ts'
import type { Scene } from '../../graph/scene.ts'
import { useOptionalRun, useView } from '../../state/hooks.tsx'
import { getNodeStateAtCursor } from '../../state/run-session.ts'
import { FIT_PADDING, ZOOM } from './use-focus.ts'

const MAX_AUTO_PAN_ZOOM = 1.25

/** In presentation mode, fits the viewport to the running nodes, or to the whole `scene` if none is running. */
export function useAutoPan(scene: Scene): void {
  const flow = useReactFlow()
  const presenting = useView((view) => view.presenting)
  const width = useViewportStore((view) => view.width)
  const height = useViewportStore((view) => view.height)
  const runningIds =
    useOptionalRun((cursor) =>
      presenting
        ? scene.nodes
            .filter(({ run }) => getNodeStateAtCursor(cursor, run).status === 'running')
            .map(({ id }) => id)
            .join(' ')
        : '',
    ) ?? ''
  const fitRunningNodes = useEffectEvent(() => {
    const ids = new Set(runningIds.split(' '))
    const boxes = runningIds ? scene.nodes.filter(({ id }) => ids.has(id)) : [...scene.nodes, ...scene.races]
    const prefersReducedMotion = matchMedia('(prefers-reduced-motion: reduce)').matches
    void flow.setViewport(
      getViewportForBounds(getBounds(boxes), width, height, ZOOM.min, MAX_AUTO_PAN_ZOOM, {
        ...FIT_PADDING,
        bottom: '56px',
      }),
      {
        duration: prefersReducedMotion ? 0 : 600,
        interpolate: 'linear',
      },
    )
  })
  useEffect(() => {
    if (presenting && width > 0 && height > 0) fitRunningNodes()
  }, [presenting, runningIds, width, height])
}
