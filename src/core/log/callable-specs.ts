import { listSpecEntries } from '../../plan/ids.ts'
import { getBodyGraph, isLoop, type NodeSpec } from '../../plan/spec.ts'
import { findPin } from './pins.ts'
import type { RunState } from './run-state.ts'

/**
 * Returns the specs of the nodes that are not pinned, reused or simulated, or undefined if the run has no pins and is
 * not a fork.
 */
export function listCallableSpecs(state: RunState): NodeSpec[] | undefined {
  if (!state.pins && !state.header.fork) return undefined
  return listSpecEntries(state.compiled.graph, createExemptionPredicate(state)).map(([, spec]) => spec)
}

/**
 * Returns the specs of the unsettled nodes, including added nodes, and of their bodies. Omits the nodes that are pinned,
 * reused or simulated.
 */
export function listRemainingCallableSpecs(state: RunState): NodeSpec[] {
  const isExempt = createExemptionPredicate(state)
  const specs = new Set<NodeSpec>()
  for (const { id, spec, settled } of state.nodes) {
    if (settled || isExempt(id)) continue
    specs.add(spec)
    const body = getBodyGraph(spec)
    if (!body) continue
    // A loop's body has the same plan id as the loop.
    const prefix = isLoop(spec) ? id.slice(0, -spec.id.length) : `${id}/`
    for (const [, bodySpec] of listSpecEntries(body, isExempt, prefix)) specs.add(bodySpec)
  }
  return [...specs]
}

function createExemptionPredicate({ header: { fork }, pins, reused }: RunState): (id: string) => boolean {
  const simulated = new Set(fork?.simulated)
  return (id) => findPin(pins, id) !== undefined || reused?.has(id) || simulated.has(id)
}
