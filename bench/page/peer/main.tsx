import { Handle, Position, ReactFlow, type Edge, type Node, type NodeProps } from '@xyflow/react'
import '@xyflow/react/dist/base.css'
import { memo, useEffect, useState, type ReactNode } from 'react'
import { createRoot } from 'react-dom/client'

type CardNode = Node<{ done: boolean }>

const Card = memo(function Card({ id, data }: NodeProps<CardNode>): ReactNode {
  return (
    <div data-node-id={id} style={{ width: 216, height: 76, background: data.done ? '#9d9' : '#ddd' }}>
      {id}: {data.done ? 'done' : 'pending'}
      <Handle type="target" position={Position.Left} />
      <Handle type="source" position={Position.Right} />
    </div>
  )
})
const NODE_TYPES = { card: Card }

/** React Flow as its guides recommend: memoized node components, and a new object for each changed node. */
function Page({ first, edges, close }: { first: CardNode[]; edges: Edge[]; close: boolean }): ReactNode {
  const [nodes, setNodes] = useState(first)
  useEffect(() => {
    const finish = (fraction: number): void =>
      setNodes((currentNodes) =>
        currentNodes.map((node, index) => {
          const done = index < fraction * currentNodes.length
          return done === node.data.done ? node : { ...node, data: { done } }
        }),
      )
    Object.assign(window, { finish })
  }, [])
  return (
    <ReactFlow
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      onNodesChange={(changes) => setNodes((currentNodes) => changes.applyTo(currentNodes))}
      minZoom={1e-5}
      fitView
      fitViewOptions={close ? { nodes: [first[first.length >> 1]!], maxZoom: 0.8 } : {}}
    />
  )
}

const root = document.getElementById('root')!
Object.assign(window, {
  show(first: CardNode[], edges: Edge[], size: { width: number; height: number }, close: boolean): void {
    Object.assign(root.style, { width: `${size.width}px`, height: `${size.height}px` })
    createRoot(root).render(<Page first={first} edges={edges} close={close} />)
  },
})
