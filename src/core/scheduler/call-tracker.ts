import type { RunNode } from '../log/run-node.ts'
import { clearArray } from '../../plan/values/clear-array.ts'
import type { CallRequest, SchedulerEffects } from './messages.ts'
import { NodeTable } from './node-table.ts'
import type { SlotPool } from './slot-pool.ts'
import type { TokenBudget } from './token-budget.ts'

/** Tracks the open calls, at most one per node, and collects the calls and aborts of the current step. */
export class CallTracker {
  private readonly callByNode: NodeTable<CallRequest>
  private openCount = 0
  /** The open questions that no handler can answer. */
  private readonly unansweredCalls = new Set<CallRequest>()
  private readonly sentCalls: CallRequest[] = []
  private readonly abortedCalls: CallRequest[] = []
  /** The calls and aborts since the last `clearEffects`. */
  readonly effects: SchedulerEffects = { calls: this.sentCalls, aborts: this.abortedCalls }

  constructor(
    nodeCount: number,
    private readonly slots: SlotPool,
    private readonly tokenBudget: TokenBudget | null,
  ) {
    this.callByNode = new NodeTable(nodeCount)
  }

  get openCallCount(): number {
    return this.openCount
  }

  /** True if there are open calls, and all of them are questions that no handler can answer. */
  get hasOnlyUnansweredCalls(): boolean {
    return this.openCount > 0 && this.openCount === this.unansweredCalls.size
  }

  hasOpenCall(node: RunNode): boolean {
    return this.callByNode.get(node) !== null
  }

  isOpen(call: CallRequest): boolean {
    return this.callByNode.get(call.node) === call
  }

  listOpenCalls(): CallRequest[] {
    return this.callByNode.listValues()
  }

  clearEffects(): void {
    clearArray(this.sentCalls)
    clearArray(this.abortedCalls)
  }

  sendCall(call: CallRequest): void {
    this.callByNode.set(call.node, call)
    this.openCount++
    this.tokenBudget?.reserveTokens(call)
    this.sentCalls.push(call)
  }

  markUnanswered(call: CallRequest): void {
    this.unansweredCalls.add(call)
  }

  /** Aborts the open call of `node`, if it has one. */
  abortCall(node: RunNode): void {
    const call = this.callByNode.get(node)
    if (!call) return
    this.closeCall(call)
    this.abortedCalls.push(call)
  }

  /** Ends `call`, and releases its slot and its reserved tokens. */
  closeCall(call: CallRequest): void {
    this.callByNode.set(call.node, null)
    this.openCount--
    this.tokenBudget?.releaseTokens(call)
    if (this.unansweredCalls.size > 0) this.unansweredCalls.delete(call)
    if (call.kind === 'attempt' || call.kind === 'fallback') this.slots.releaseSlot(call.node)
  }
}
