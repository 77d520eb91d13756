import { useMemo } from 'react'
import { useCausalChain } from '../../components/use-explanation.ts'
import { indexProblems, type SceneHighlights } from '../../graph/highlights.ts'
import { usePlan, useView } from '../../state/hooks.tsx'

export function useSceneHighlights(inRun: boolean): SceneHighlights {
  const ids = useView((view) => view.selected)
  const selectedEdge = useView((view) => view.selectedEdge)
  const previewing = useView((view) => view.preview !== null)
  const problems = usePlan(({ checked }) => (inRun || previewing ? null : checked.problems))
  const problemIndex = useMemo(() => indexProblems(problems ?? []), [problems])
  const chain = useCausalChain()
  return useMemo(
    () => ({ selected: new Set(ids), selectedEdge, chain, ...problemIndex }),
    [ids, selectedEdge, chain, problemIndex],
  )
}
