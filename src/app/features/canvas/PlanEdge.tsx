import { BaseEdge, EdgeLabelRenderer, getBezierPath, type Edge, type EdgeProps } from '@xyflow/react'
import { memo, type ReactNode } from 'react'
import type { RunNode } from '../../../core/log/run-node.ts'
import { getEdgeStateAtCursor } from '../../components/edge-state.ts'
import { useOptionalRun, useWorkspace } from '../../state/hooks.tsx'
import { getNodeStateAtCursor } from '../../state/run-session.ts'

export type EdgeData = { sources: RunNode[]; soft: boolean; label: string; isInvalid: boolean; inChain: boolean }

/** How long an edge is animated after its source settles, in wall-clock milliseconds. */
const FLOW_ANIMATION_MS = 600

export const PlanEdge = memo(function PlanEdge({ data, selected, ...endpoints }: EdgeProps<Edge<EdgeData>>): ReactNode {
  const { sources, soft, label, isInvalid, inChain } = data!
  const [path, labelX, labelY] = getBezierPath({ ...endpoints, targetX: endpoints.targetX - 5 })
  const { host } = useWorkspace()
  const state = useOptionalRun((cursor) => getEdgeStateAtCursor(sources, label, cursor))
  const isAnimated = useOptionalRun(
    (cursor) =>
      state === 'taken' &&
      cursor.playback !== 'still' &&
      sources.some(
        (node) =>
          cursor.time - (getNodeStateAtCursor(cursor, node).endedAt ?? -Infinity) <
          FLOW_ANIMATION_MS * host.state.speed,
      ),
  )
  const classes = [
    'plan-edge',
    state,
    soft && 'soft',
    selected && 'selected',
    isInvalid && 'broken',
    inChain && 'in-chain',
  ]
    .filter(Boolean)
    .join(' ')
  return (
    <g className={classes}>
      <BaseEdge path={path} />
      <path className="arrow" d={`M${endpoints.targetX},${endpoints.targetY} l-7,-4 v8 z`} />
      {isAnimated && <path className="edge-pulse" d={path} pathLength={100} />}
      {label && (
        <EdgeLabelRenderer>
          <span
            className={`edge-label ${state ?? ''}`}
            style={{ transform: `translate(-50%, -50%) translate(${labelX}px, ${labelY}px)` }}
          >
            {label}
          </span>
        </EdgeLabelRenderer>
      )}
    </g>
  )
})
