import { useMemo } from 'react'
import { explainNode } from '../../analysis/explain/explain-node.ts'
import { useOptionalRun, useRunSession, useShownRun, useView } from '../state/hooks.tsx'

type NodeExplanation = ReturnType<typeof explainNode>

/** Returns the explanation of the selected node's state at the cursor. */
export function useExplanation(): NodeExplanation | null {
  const run = useRunSession()
  const history = useShownRun()?.history
  const id = useView(({ selected }) => (selected.length === 1 ? selected[0] : undefined))
  // A settled node's explanation does not change after its last event.
  const seq =
    useOptionalRun((cursor) => {
      const node = id === undefined ? undefined : history?.state.findNode(id)
      if (!node || node.addedAt > cursor.seq) return -1
      return run!.getNodeState(node).settled ? history!.listNodeEvents(node, cursor.seq).at(-1)!.seq : cursor.seq
    }) ?? -1
  return useMemo(() => (seq < 0 ? null : explainNode(history!, history!.state.findNode(id!)!, seq)), [history, id, seq])
}

/**
 * Returns the node ids that the canvas highlights: the chain to the root cause if there is one, or else the chain of
 * dependencies that the node waited for.
 */
export function useCausalChain(): ReadonlySet<string> {
  const explanation = useExplanation()
  return useMemo(() => {
    const chain =
      explanation && (explanation.outcome.chain.length > 1 ? explanation.outcome.chain : explanation.start?.chain)
    return new Set(chain && chain.length > 1 ? chain.map(({ id }) => id) : [])
  }, [explanation])
}
