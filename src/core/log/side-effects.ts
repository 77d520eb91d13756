import type { ForkInfo, SourceEffect } from './events.ts'
import type { RunNode } from './run-node.ts'
import type { RunState } from './run-state.ts'

/**
 * Returns whether calling `node` again could repeat a side effect. That is so if it started a real, non-idempotent
 * call, in this run or an ancestor run, that is not known to have had no effect. A timeout, a lost race, a stop, a
 * crash and any error without `noEffect` all leave the effect unknown.
 */
export function mayHaveTakenEffect(state: RunState, node: RunNode): boolean {
  if (state.header.mode !== 'real') return false
  return node.isLastCallUnsafe || node.hadUnsafeCall || node.repeatOf !== null || state.sourceEffects.has(node.id)
}

/** Returns `effects`. For a header without that field, derives them from the `reused` and `simulated` calls. */
export function listSourceEffects({ effects, reused, simulated }: ForkInfo): SourceEffect[] {
  return (
    effects ?? [
      ...reused.filter(({ effect }) => effect).map(({ node }) => ({ node, calls: [], choice: 'keep' as const })),
      ...simulated.map((node) => ({ node, calls: [], choice: 'simulate' as const })),
    ]
  )
}
