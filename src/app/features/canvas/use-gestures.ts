import {
  useKeyPress,
  useReactFlow,
  type OnConnectEnd,
  type OnEdgesChange,
  type OnNodesChange,
  type ReactFlowProps,
} from '@xyflow/react'
import { useRef, type DragEvent, type MouseEvent } from 'react'
import { toPlanId } from '../../editing/draft.ts'
import { CARD_SIZE, getBounds, isOverlapping, type Box } from '../../graph/geometry.ts'
import type { Scene } from '../../graph/scene.ts'
import { canConnect, connectNodes, insertNode, moveNodes } from '../../state/editing/commands.ts'
import { useWorkspace } from '../../state/hooks.tsx'
import { NODE_KIND_MIME_TYPE } from '../../ui/node-kinds.ts'
import type { RenderedScene } from './culling.ts'
import type { DragState } from './drag.ts'
import { toSceneId } from './flow-elements.ts'

const ADD_TO_SELECTION_KEYS = ['Meta', 'Control']
const PASSIVE_KEY_OPTIONS = { preventDefault: false }
/** In the overview, a click within this many pixels of a node selects it. */
const HIT_TOLERANCE_PX = 6

function findEdgeAtPoint(x: number, y: number): string | undefined {
  const edges = document.elementsFromPoint(x, y).map((element) => element.closest<SVGElement>('.react-flow__edge'))
  return edges.find(Boolean)?.dataset.id
}

/** Returns the id of an edge that crosses the vertical center line of the card `id`. */
function findEdgeUnderNode(id: string): string | undefined {
  const box = document.querySelector(`[data-node-id="${CSS.escape(id)}"]`)?.getBoundingClientRect()
  return (
    box &&
    [0.5, 0.3, 0.7, 0.1, 0.9]
      .map((fraction) => findEdgeAtPoint(box.x + box.width / 2, box.y + box.height * fraction))
      .find(Boolean)
  )
}

function toPlanNodeId(flowId: string): string {
  return toPlanId(toSceneId(flowId))
}

/**
 * Returns the React Flow handlers for selecting, dragging, connecting and dropping. If `rendered` is null, they
 * hit-test the overview.
 */
export function useGestures(
  scene: Scene,
  rendered: RenderedScene | null,
  setDrag: (drag: DragState | null) => void,
): ReactFlowProps {
  const workspace = useWorkspace()
  const flow = useReactFlow()
  const isAddingToSelection = useKeyPress(ADD_TO_SELECTION_KEYS, PASSIVE_KEY_OPTIONS)
  const boxStart = useRef<Box>(null)
  const getPointerBox = ({ clientX: x, clientY: y }: MouseEvent): Box => ({
    ...flow.screenToFlowPosition({ x, y }),
    width: 0,
    height: 0,
  })

  const onNodesChange: OnNodesChange = (changes) => {
    const selectChanges = changes.getByType('select')
    if (selectChanges.length) {
      // React Flow does not track selected nodes that are culled.
      const renderedIds = new Set(rendered?.nodes.map(({ id }) => id))
      const selectedIds = new Set(
        workspace.view.state.selected.filter((id) => isAddingToSelection || renderedIds.has(id)),
      )
      for (const { id, selected } of selectChanges) selectedIds[selected ? 'add' : 'delete'](id)
      // Selecting an edge deselects all nodes, which must not clear the edge.
      if (selectedIds.size > 0 || workspace.view.state.selectedEdge === null)
        workspace.view.selectNodes([...selectedIds])
    }
    const moves = changes.getByType('position')
    const { id, position, dragging } = moves[0] ?? {}
    const draggedNode = position && scene.nodes.find((node) => node.id === id)
    if (!draggedNode) return
    const offset = { x: position.x - draggedNode.x, y: position.y - draggedNode.y }
    const { selected } = workspace.view.state
    const ids = new Set(selected.includes(draggedNode.id) ? selected : moves.map((move) => move.id))
    setDrag(dragging ? { ids, offset } : null)
    if (dragging) return
    const moved = scene.nodes.filter((node) => node.layoutPosition && ids.has(node.id))
    moveNodes(
      workspace,
      Object.fromEntries(
        moved.map(({ id, layoutPosition }) => [
          id,
          { x: layoutPosition!.x + offset.x, y: layoutPosition!.y + offset.y },
        ]),
      ),
      findEdgeUnderNode(draggedNode.id),
    )
  }

  const onEdgesChange: OnEdgesChange = (changes) => {
    const selectedChange = changes.getByType('select').find((change) => change.selected)
    if (selectedChange) workspace.view.selectEdge(selectedChange.id)
  }

  const onPaneClick = (event: MouseEvent): void => {
    if (rendered) return workspace.view.selectNodes([])
    const point = getPointerBox(event)
    const getDistance = ({ x, y, width, height }: Box): number =>
      Math.max(0, x - point.x, point.x - x - width, y - point.y, point.y - y - height) * flow.getZoom()
    const hit = scene.nodes.reduce((nearest, node) => (getDistance(node) <= getDistance(nearest) ? node : nearest))
    if (getDistance(hit) <= HIT_TOLERANCE_PX) workspace.view.revealNode(hit.id)
    else workspace.view.selectNodes([])
  }

  const onSelectionEnd = (event: MouseEvent): void => {
    const box = getBounds([boxStart.current!, getPointerBox(event)])
    const inBox = scene.nodes.filter((node) => node.depth === 0 && isOverlapping(node, box))
    if (!rendered) workspace.view.selectNodes(inBox.map(({ id }) => id))
  }

  const onDrop = ({ dataTransfer, clientX: x, clientY: y }: DragEvent): void => {
    const kind = dataTransfer.getData(NODE_KIND_MIME_TYPE)
    if (kind)
      insertNode(workspace, JSON.parse(kind), {
        position: flow.screenToFlowPosition({ x, y }),
        edge: findEdgeAtPoint(x, y),
      })
  }

  /**
   * A connection released on a card adds an edge to it. One released on the empty pane opens the palette to add a node
   * there.
   */
  const onConnectEnd: OnConnectEnd = (event, { isValid, fromNode, fromHandle }) => {
    if (isValid || !fromNode || fromHandle?.type !== 'source') return
    const { clientX: x, clientY: y } = 'changedTouches' in event ? event.changedTouches[0]! : event
    const [after, targetElement] = [toPlanNodeId(fromNode.id), document.elementFromPoint(x, y)]
    const card = targetElement?.closest<HTMLElement>('[data-node-id]')?.dataset.nodeId
    const dropPosition = flow.screenToFlowPosition({ x, y })
    if (card && canConnect(after, toPlanId(card))) connectNodes(workspace, after, toPlanId(card))
    else if (targetElement?.closest('.react-flow__pane') && (!card || after.startsWith(`${card}/`)))
      workspace.view.openPalette({
        only: 'add',
        placement: { after, position: { x: dropPosition.x + CARD_SIZE.width / 2, y: dropPosition.y } },
      })
  }

  return {
    onNodesChange,
    onEdgesChange,
    onPaneClick,
    onSelectionStart: (event) => (boxStart.current = getPointerBox(event)),
    onSelectionEnd,
    onDrop,
    onConnectEnd,
    onConnect: ({ source, target }) => connectNodes(workspace, toPlanNodeId(source), toPlanNodeId(target)),
    isValidConnection: ({ source, target }) => canConnect(toPlanNodeId(source), toPlanNodeId(target)),
  }
}
