import { isError, type Problem } from '../../plan/problem.ts'
import { getSourceNodes, type SceneEdge } from './scene.ts'

/** The selection, causal chain and validation problems to highlight, by node or edge id. */
export interface SceneHighlights {
  selected: ReadonlySet<string>
  selectedEdge: string | null
  /** The causal chain of the selected node. */
  chain: ReadonlySet<string>
  problemsByNode: ReadonlyMap<string | null, Problem>
  invalidEdges: ReadonlySet<string>
}

export function isInChain(edge: SceneEdge, { chain }: SceneHighlights): boolean {
  return chain.has(edge.to.id) && getSourceNodes(edge).some(({ id }) => chain.has(id))
}

/** Indexes `problems` by node and edge. Ignores `unknown_tool`, which does not affect a simulated run. */
export function indexProblems(problems: readonly Problem[]): Pick<SceneHighlights, 'problemsByNode' | 'invalidEdges'> {
  const highlighted = problems
    .filter(({ code }) => code !== 'unknown_tool')
    .toSorted((a, b) => Number(isError(a)) - Number(isError(b)))
  const cycles = highlighted.flatMap(({ fixes }) =>
    fixes.flatMap((fix) => (fix.kind === 'make_loop' ? [fix.cycle] : [])),
  )
  return {
    problemsByNode: new Map(highlighted.map((problem) => [problem.node, problem])),
    invalidEdges: new Set(
      cycles.flatMap((cycle) => cycle.map((id, index) => JSON.stringify([cycle.at(index - 1), id]))),
    ),
  }
}
