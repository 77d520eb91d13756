import { useMemo } from 'react'
import { buildScene, type Scene } from '../../graph/scene.ts'
import { mergeLayouts } from '../../state/auto-layout.ts'
import { useOptionalRun, usePlan, useShownRun, useView } from '../../state/hooks.tsx'

/**
 * Returns the scene to show. In order of priority: the planner's streaming preview, the run's graph at the cursor, or
 * the draft plan.
 */
export function useScene(): { scene: Scene; inRun: boolean } {
  const preview = useView((view) => view.preview)
  const shownRun = useShownRun()
  const run = preview ? null : shownRun
  const graph = usePlan(({ checked }) => (preview ?? run?.history.state.compiled ?? checked).graph)
  const savedLayout = usePlan(({ draft }) => draft.layout)
  const autoLayout = usePlan(({ document }) => document.autoLayout)
  const unfolded = useView((view) => view.unfolded)
  const graphVersion = useOptionalRun(({ seq }) => run?.history.getGraphVersionAt(seq)) ?? 0
  const layout = useMemo(
    () => (preview ?? run)?.layout ?? mergeLayouts({ draft: { layout: savedLayout ?? null }, autoLayout }),
    [preview, run, savedLayout, autoLayout],
  )
  return useMemo(
    () => ({
      scene: buildScene(graph, layout, unfolded, run && { history: run.history, seq: graphVersion }),
      inRun: run !== null,
    }),
    [run, graph, layout, unfolded, graphVersion],
  )
}
