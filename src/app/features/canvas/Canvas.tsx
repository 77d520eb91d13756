import {
  Background,
  ReactFlow,
  ReactFlowProvider,
  useConnection,
  useReactFlowStoreApi,
  useViewportStore,
  type Edge,
  type Node,
} from '@xyflow/react'
import { useEffect, useMemo, useState, type ReactNode } from 'react'
import { ErrorBoundary } from '../../components/ErrorBoundary.tsx'
import { Slot } from '../../components/Slot.tsx'
import { useDerivedState, useSettings, useWorkspace } from '../../state/hooks.tsx'
import { isShownPlanEditable } from '../../state/visibility.ts'
import { t } from '../../ui/i18n/translate.ts'
import { createLazyComponent } from '../../ui/lazy-import.tsx'
import { CanvasBar } from './CanvasBar.tsx'
import { applyDrag, type DragState } from './drag.ts'
import { ElementCache, toCardNode, toFlowEdge, toRaceNode } from './flow-elements.ts'
import { NodeCard } from './NodeCard.tsx'
import { PlanEdge } from './PlanEdge.tsx'
import { RaceFrame } from './RaceFrame.tsx'
import { TaskProgress } from './TaskProgress.tsx'
import { useAutoPan } from './use-auto-pan.ts'
import { useFocus, ZOOM } from './use-focus.ts'
import { useGestures } from './use-gestures.ts'
import { useSceneHighlights } from './use-highlights.ts'
import { useRenderedScene } from './use-rendered-scene.ts'
import { useScene } from './use-scene.ts'
import { ViewTools } from './ViewTools.tsx'

const Overview = createLazyComponent(async () => (await import('./overview/Overview.tsx')).Overview)
const MiniMap = createLazyComponent(async () => (await import('./overview/MiniMap.tsx')).MiniMap)

const NODE_TYPES = { card: NodeCard, race: RaceFrame }
const EDGE_TYPES = { plan: PlanEdge }
const SNAP_GRID: [number, number] = [4, 4]
const MULTI_SELECT_KEYS = ['Meta', 'Control', 'Shift']

export function CanvasView(): ReactNode {
  return (
    <ReactFlowProvider>
      <ErrorBoundary className="canvas">
        <Canvas />
      </ErrorBoundary>
    </ReactFlowProvider>
  )
}

function Canvas(): ReactNode {
  const { scene, inRun } = useScene()
  const [drag, setDrag] = useState<DragState | null>(null)
  const isZoomedOut = useViewportStore(({ transform }) => transform[2] < ZOOM.minDetailed)
  const connecting = useConnection(({ inProgress }) => inProgress)
  const { rendered, overview } = useRenderedScene(
    useMemo(() => (drag ? applyDrag(scene, drag) : scene), [scene, drag]),
    isZoomedOut,
  )
  const highlights = useSceneHighlights(inRun)
  const editable = useDerivedState(isShownPlanEditable)
  const theme = useSettings((settings) => settings.theme)
  const snap = useSettings((settings) => settings.snap)
  const minimap = useSettings((settings) => settings.minimap)
  const gestures = useGestures(scene, rendered, setDrag)
  useFocus(scene)
  useAutoPan(scene)

  const [caches] = useState(() => ({ nodes: new ElementCache<Node>(), edges: new ElementCache<Edge>() }))
  const [nodes, edges] = useMemo(() => {
    const cards = rendered?.nodes.map((node) => toCardNode(node, inRun, rendered.detailed.has(node), highlights)) ?? []
    const flowEdges = rendered?.edges.map((edge) => toFlowEdge(edge, highlights)) ?? []
    return [
      caches.nodes.reconcile([...(rendered?.races.map(toRaceNode) ?? []), ...cards]),
      caches.edges.reconcile(flowEdges),
    ]
  }, [rendered, inRun, highlights, caches])

  return (
    <div className={`canvas${isZoomedOut ? ' far' : ''}${connecting ? ' connecting' : ''}`}>
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        {...gestures}
        snapToGrid={snap}
        snapGrid={SNAP_GRID}
        multiSelectionKeyCode={MULTI_SELECT_KEYS}
        connectOnClick={false}
        nodesConnectable={editable}
        connectionRadius={48}
        deleteKeyCode={null}
        minZoom={ZOOM.min}
        maxZoom={ZOOM.max}
        zIndexMode="manual"
        zoomOnDoubleClick={false}
        forceColorMode={theme === 'system' ? undefined : theme}
        aria-label={t('canvas.label')}
      >
        {!isZoomedOut && !overview && <Background gap={20} size={1.2} />}
        {overview && <Overview scene={scene} highlights={highlights} />}
        {minimap && <MiniMap scene={scene} highlights={highlights} />}
        <ViewTools />
        <Slot name="canvas.overlay" />
      </ReactFlow>
      <CanvasBar hiddenCount={scene.hiddenCount} />
      <TaskProgress />
      <ViewCenterTracker />
      {scene.nodes.length === 0 && (
        <div className="empty canvas-empty">
          <h2>{t('canvas.emptyTitle')}</h2>
          <p>{t('canvas.emptyHint')}</p>
        </div>
      )}
    </div>
  )
}

function ViewCenterTracker(): null {
  const { view } = useWorkspace()
  const { viewportStore } = useReactFlowStoreApi()
  useEffect(() => {
    const updateCenter = ({ transform: [x, y, zoom], width, height } = viewportStore.getState()): void =>
      view.setViewportCenter({ x: (width / 2 - x) / zoom, y: (height / 2 - y) / zoom })
    updateCenter()
    return viewportStore.subscribe(updateCenter)
  }, [view, viewportStore])
  return null
}
