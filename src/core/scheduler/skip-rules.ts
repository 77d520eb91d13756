import { evaluatesTrue } from '../../plan/expressions/condition.ts'
import type { Link } from '../../plan/graph.ts'
import type { NodeOutcome } from '../log/events.ts'
import { getRootCauseId, type RunNode, type NodeOrRace } from '../log/run-node.ts'

function getDependency(node: RunNode, link: Link): NodeOrRace {
  return node.scope.units[link.from.index]!
}

export function createUpstreamFailedOutcome(dependency: NodeOrRace): NodeOutcome {
  return { status: 'skipped', reason: 'upstream_failed', cause: getRootCauseId(dependency) }
}

export function findBrokenDependency(node: RunNode): NodeOrRace | undefined {
  if (node.allTaken) return undefined
  for (const link of node.vertex.ins)
    if (link.hard && getDependency(node, link).edge === 'broken') return getDependency(node, link)
  return undefined
}

/**
 * Returns the skip outcome of a `node` whose dependencies have all settled, or null if it runs. Throws if its condition
 * cannot be evaluated.
 */
export function findSkipOutcome(node: RunNode): NodeOutcome | null {
  const { condition } = node.spec
  const skip = node.allTaken ? null : findEdgeSkipOutcome(node)
  return (
    skip ?? (condition && !evaluatesTrue(condition, node.scope) ? { status: 'skipped', reason: 'condition' } : null)
  )
}

function findEdgeSkipOutcome(node: RunNode): NodeOutcome | null {
  const { spec, scope } = node
  let blockingDependency: NodeOrRace | undefined
  let untakenListed: NodeOrRace | undefined
  let takenListed = false
  for (const link of node.vertex.ins) {
    if (!link.hard) continue
    const dependency = getDependency(node, link)
    if (dependency.edge === 'broken') return createUpstreamFailedOutcome(dependency)
    if (dependency.edge === 'taken') takenListed ||= link.listed === 'hard'
    else if (link.read || !spec.joinAny) blockingDependency ??= dependency
    else untakenListed ??= dependency
  }
  // A dependency outside the container counts as taken, because the container has already waited for it.
  if (
    untakenListed &&
    !takenListed &&
    !spec.references.some(({ kind, name }) => kind === 'hard' && !scope.graph.find(name))
  )
    blockingDependency ??= untakenListed
  return blockingDependency
    ? { status: 'skipped', reason: 'branch_not_taken', cause: getRootCauseId(blockingDependency) }
    : null
}
