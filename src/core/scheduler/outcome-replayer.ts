import { getBadInputMessage } from '../../plan/expressions/path.ts'
import { isList, isObject, type Json } from '../../plan/values/json.ts'
import type { NodeOutcome, ReusedOutcome } from '../log/events.ts'
import { findValidBeforeTargets } from '../log/graph-updates.ts'
import type { RunNode } from '../log/run-node.ts'
import type { RunState } from '../log/run-state.ts'
import type { ContainerController } from './containers.ts'
import type { NodeSettler } from './node-settler.ts'
import { isResultOfOtherItem } from './repeat-guard.ts'
import type { ReplayQueue } from './replay-queue.ts'

/** Applies the outcomes from a fork's source run to the fork's nodes. */
export class OutcomeReplayer {
  constructor(
    private readonly state: RunState,
    private readonly replayQueue: ReplayQueue,
    private readonly settler: NodeSettler,
    private readonly containers: ContainerController,
  ) {}

  /**
   * Schedules the recorded outcome of a `node` that would otherwise run or fail. Returns false if no record applies.
   */
  tryReuseOutcome(node: RunNode, ruleOutcome: NodeOutcome | null): boolean {
    const record = this.replayQueue.findRecord(node)
    if (!record) return false
    const isFailure = record.status === 'failed' || record.status === 'cancelled'
    if (ruleOutcome && !(ruleOutcome.status === 'failed' && isFailure)) return false
    if (isResultOfOtherItem(this.state, node)) return false
    this.replayQueue.enqueueOutcome(node)
    this.replayExpansion(node)
    return true
  }

  /** Expands a reused `container` if it has fewer expansions than its record. Returns false if it has no record. */
  replayExpansion(container: RunNode): boolean {
    const record = this.replayQueue.findRecord(container)
    const expansionCount =
      container.spec.work.kind === 'repeat' ? (container.scopes?.length ?? 0) : container.scopes ? 1 : 0
    if (record && expansionCount < (record.expansions ?? 0))
      this.runOrFailNode(container, () => this.containers.expandContainer(container))
    return record !== undefined
  }

  replayOutcome(node: RunNode, record: ReusedOutcome): void {
    if (node.settled) return
    const { node: _id, seq: _seq, expansions: _count, effect: _effect, replan: _replan, ...outcome } = record
    if (outcome.added) outcome.added = removeStaleBeforeTargets(node, outcome.added)
    this.runOrFailNode(node, () =>
      this.settler.settleNode(node, outcome.status === 'cancelled' ? outcome : { ...outcome, reused: true }),
    )
  }

  private runOrFailNode(node: RunNode, action: () => void): void {
    try {
      action()
    } catch (thrown) {
      const error = `The reused result is invalid for this plan: ${getBadInputMessage(thrown)}`
      this.settler.settleNode(node, { status: 'failed', reason: 'bad_input', error })
    }
  }
}

/**
 * Returns `drafts` without the `before` targets that are no longer undecided. In a fork, a target may already have been
 * skipped.
 */
function removeStaleBeforeTargets(addingNode: RunNode, drafts: readonly Json[]): Json[] {
  const validTargets = findValidBeforeTargets(addingNode, drafts)
  return drafts.map((draft) =>
    isObject(draft) && isList(draft.before)
      ? { ...draft, before: draft.before.filter((id) => validTargets.has(id)) }
      : draft,
  )
}
