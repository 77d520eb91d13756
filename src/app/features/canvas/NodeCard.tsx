import { Handle, Position, type Node, type NodeProps } from '@xyflow/react'
import { memo, type ReactNode } from 'react'
import { getDisplayStatus } from '../../../core/log/display-status.ts'
import type { SceneNode } from '../../graph/scene.ts'
import { useNodeState } from '../../state/hooks.tsx'
import { getPageNodeType } from '../../ui/node-types/registry.ts'
import { CardContent } from './CardContent.tsx'

export type CardData = Pick<SceneNode, 'source' | 'run' | 'loop' | 'fold' | 'hiddenCount'> & {
  inRun: boolean
  /** Whether the card's content is rendered: it is near the viewport and large enough to read. */
  isDetailed: boolean
  /** The message of the node's first validation problem. Set only when a plan is shown. */
  problemMessage: string | undefined
  hasError: boolean
  /** Whether the node is on the causal chain of the selected node. */
  inChain: boolean
}

export const NodeCard = memo(function NodeCard({
  id,
  data,
  selected,
  isConnectable,
}: NodeProps<Node<CardData>>): ReactNode {
  const { source, run, loop, fold, inRun } = data
  const state = useNodeState(run)
  const isRaceWinner = state.status === 'done' && typeof run?.spec.raceGroup === 'string'
  const diamond = getPageNodeType(source.type).cardShape === 'diamond' && !loop
  const classes = [
    'card',
    inRun && `status-${getDisplayStatus(state)}`,
    fold,
    data.isDetailed ? diamond && 'diamond' : 'blank',
    selected && 'selected',
    isRaceWinner && 'winner',
    data.hasError && 'has-error',
    data.inChain && 'in-chain',
  ]
  return (
    <div
      className={classes.filter(Boolean).join(' ')}
      data-node-id={id}
      data-status={state.status}
      data-reason={state.settled ? state.reason : undefined}
    >
      {data.isDetailed && (
        <CardContent id={id} data={data} state={state} diamond={diamond} isRaceWinner={isRaceWinner} />
      )}
      <Handle type="target" position={Position.Left} isConnectable={isConnectable} />
      <Handle type="source" position={Position.Right} isConnectable={isConnectable} />
    </div>
  )
})
