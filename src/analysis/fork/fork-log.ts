import type { NodeEvent, ReusedOutcome } from '../../core/log/events.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import type { RunState } from '../../core/log/run-state.ts'
import { isBudgetError } from '../../core/scheduler/token-budget.ts'
import { getCallParams } from '../../core/log/node-values.ts'
import type { JsonObject } from '../../plan/values/json.ts'

type NodeEventByType<Type> = NodeEvent & { type: Type }

/** An index of the source run's events that a fork needs. */
export class SourceLog {
  private readonly settled = new Map<string, NodeEventByType<'node_settled'>>()
  private readonly replies = new Map<string, NodeEventByType<'replanned' | 'replan_failed'>>()
  /** By node id, the event with the latest result: an output, or a result suspended at a breakpoint. */
  private readonly results = new Map<string, NodeEventByType<'node_settled' | 'node_held'>>()

  constructor(readonly state: RunState) {
    for (const event of state.events) {
      const { type, node } = event
      if (type === 'node_settled') this.settled.set(node, event)
      if (type === 'replanned' || type === 'replan_failed') this.replies.set(node, event)
      if ((type === 'node_settled' && event.status === 'done') || (type === 'node_held' && event.at === 'result'))
        this.results.set(node, event)
    }
  }

  /**
   * Returns whether `node` had finished by `maxSeq`. A failure that aborted the run does not count, since reusing it
   * would abort the fork immediately.
   */
  isFinished(node: RunNode, maxSeq: number): boolean {
    const { state } = this
    const event = this.settled.get(node.id)
    if (!event || event.seq > maxSeq || node.reason === 'stopped' || node.reason === 'run_aborted') return false
    if (node.status === 'failed' && node.spec.onFailure === 'abort') return false
    const reply = this.replies.get(node.id)
    // A fork has its own token budget. A container's error only quotes the error of its child.
    if (!node.scopes && isBudgetError(node.error)) return false
    if (reply?.type === 'replan_failed' && isBudgetError(reply.error)) return false
    if (!state.replansGranted.has(node)) return true
    return reply ? reply.seq <= maxSeq : state.ended && !state.stopped && !state.abortedBy
  }

  /** Returns the nodes that the given node added, or that its replan added, redefined or dropped. */
  listNodesChangedBy({ id, scope }: RunNode): RunNode[] {
    const reply = this.replies.get(id)
    const replan = reply?.type === 'replanned' ? reply : undefined
    const drafts = (replan?.nodes ?? this.settled.get(id)?.added ?? []) as JsonObject[]
    return [
      ...drafts.map((draft) => scope.findNode(draft.id as string)!),
      ...(replan?.dropped ?? []).map((dropped) => this.state.findNode(dropped)!),
    ]
  }

  /**
   * Returns the outcome to reuse for `node`, or undefined if the skip rules reproduce it. If `lostRace` is true, `node`
   * loses to the reused winner of its race.
   */
  createReuseRecord(node: RunNode, lostRace: boolean): ReusedOutcome | undefined {
    if (lostRace) {
      const { id } = node.race!.winner!
      return { node: node.id, seq: this.settled.get(id)!.seq + 1, status: 'cancelled', reason: 'race_lost', cause: id }
    }
    if (node.status === 'skipped' && node.reason !== 'rejected' && node.reason !== 'skipped_by_user') return undefined
    const {
      t: _t,
      type: _type,
      reused: _reused,
      hold_until: _hold,
      no_effect: _noEffect,
      ...outcome
    } = this.settled.get(node.id)!
    const record: ReusedOutcome = outcome
    const reply = this.replies.get(node.id)
    if (node.scopes && !node.pinned) record.expansions = node.spec.work.kind === 'repeat' ? node.scopes.length : 1
    if (node.paramsOverride) record.params = node.paramsOverride
    if (reply)
      record.replan =
        reply.type === 'replanned' ? { seq: reply.seq, nodes: reply.nodes } : { seq: reply.seq, error: reply.error }
    return record
  }

  /**
   * Returns the record that lets a fork reuse the result of `node` instead of calling it again, or undefined if it has
   * no result.
   */
  findResult(node: RunNode): ReusedOutcome | undefined {
    const event = this.results.get(node.id)
    // A fork that ended before it reached `node` still has the result that it would have reused.
    const inherited = this.state.reused?.get(node.id)
    if (!event) return inherited?.status === 'done' ? inherited : undefined
    const { seq, output, made_up, added, reason, error } = event
    const params = getCallParams(node) ?? undefined
    return { node: node.id, seq, status: 'done', reason, error, output, made_up, added, params }
  }
}
