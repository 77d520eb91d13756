import type { ReactNode } from 'react'
import { getDisplayStatus } from '../../../core/log/display-status.ts'
import type { RunNode } from '../../../core/log/run-node.ts'
import { useNodeState, useWorkspace } from '../../state/hooks.tsx'
import { formatOutputPreview } from '../../ui/card-text.ts'
import { describeNodeState } from '../../ui/labels.ts'
import { StatusIcon } from '../../ui/status.tsx'
import { ROW_HEIGHT, VirtualList } from '../../ui/VirtualList.tsx'

const MAX_VISIBLE_ROWS = 10

export function NodeLinks({ label, nodes }: { label: string; nodes: readonly RunNode[] }): ReactNode {
  return (
    <VirtualList
      label={label}
      count={nodes.length}
      style={{ height: Math.min(nodes.length, MAX_VISIBLE_ROWS) * ROW_HEIGHT }}
      renderRow={(index) => <NodeLink node={nodes[index]!} />}
    />
  )
}

function NodeLink({ node }: { node: RunNode }): ReactNode {
  const workspace = useWorkspace()
  const state = useNodeState(node)
  return (
    <button className="list-row" onClick={() => workspace.view.revealNode(node.id)}>
      <StatusIcon status={getDisplayStatus(state)} />
      <code>{node.id}</code>
      <span className="hint clip">{describeNodeState(state, node) || formatOutputPreview(state)}</span>
    </button>
  )
}
