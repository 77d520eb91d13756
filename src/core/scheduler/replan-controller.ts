import { getBadInputMessage } from '../../plan/expressions/path.ts'
import { isList, isObject, type Json } from '../../plan/values/json.ts'
import type { ReplanReply } from '../log/events.ts'
import type { RunNode } from '../log/run-node.ts'
import type { Scope } from '../log/scope.ts'
import type { AdmissionController } from './admission.ts'
import type { CallTracker } from './call-tracker.ts'
import type { EventWriter } from './event-writer.ts'
import type { CallReply } from './messages.ts'
import type { ReplanQueue } from './replan-queue.ts'
import type { TokenBudget } from './token-budget.ts'
import type { WorkQueue } from './work-queue.ts'

/** Calls the planner for the nodes in the `ReplanQueue`, one at a time, and applies its replies. */
export class ReplanController {
  constructor(
    private readonly log: EventWriter,
    private readonly workQueue: WorkQueue,
    private readonly tokenBudget: TokenBudget | null,
    private readonly calls: CallTracker,
    private readonly replans: ReplanQueue,
    private readonly admission: AdmissionController,
  ) {}

  requestNextReplan(): void {
    const node = this.replans.findNextNode()
    if (!node || this.tokenBudget?.isFullyReserved()) return
    const error = this.tokenBudget?.getExhaustionError()
    if (error) {
      this.finishReplan(node, { error })
      // Makes this step propagate the failure to the blocked nodes.
      return this.workQueue.enqueue(node)
    }
    this.log.logNodeEvent(node, { type: 'replan_started' })
    this.calls.sendCall({ kind: 'replan', node, attempt: 1, tool: 'planner', params: this.createRequest(node) })
  }

  private createRequest(node: RunNode): Json {
    const finished = node.scope.listNodes().filter(({ status }) => status === 'done')
    return {
      goal: this.log.state.header.plan.goal ?? null,
      failed: node.spec.source as Json,
      error: node.error,
      results: Object.fromEntries(finished.map(({ vertex, output }) => [vertex.name, output])),
      held: this.replans.findBlockedNodes(node).map(({ spec }) => spec.source as Json),
      outside: getOuterValues(node.scope),
      agents: (this.log.state.header.plan.agents ?? {}) as Json,
    }
  }

  handleReply(reply: CallReply & { type: 'result' | 'error' | 'lost' }): void {
    const { node } = reply.call
    if (reply.type === 'result') this.finishReplan(node, { nodes: isList(reply.output) ? reply.output : [] })
    else this.finishReplan(node, reply.type === 'error' ? reply : { error: 'The call to the planner was interrupted.' })
  }

  finishReplan(node: RunNode, reply: ReplanReply): void {
    if (!this.replans.isQueued(node)) return
    if ('error' in reply) this.log.logNodeEvent(node, { type: 'replan_failed', error: reply.error })
    else this.applyPlannerNodes(node, reply.nodes)
    this.replans.dequeue(node)
    this.admission.readmitNodes(node.scope.listNodes())
    if (node.scope.container) this.workQueue.enqueue(node.scope.container)
  }

  private applyPlannerNodes(node: RunNode, nodes: readonly Json[]): void {
    const retainedIds = new Set(nodes.map((draft) => isObject(draft) && draft.id))
    const dropped = this.replans
      .findBlockedNodes(node)
      .filter(({ vertex }) => !retainedIds.has(vertex.name))
      .map(({ id }) => id)
    try {
      this.log.logNodeEvent(node, { type: 'replanned', nodes, dropped })
    } catch (error) {
      this.log.logNodeEvent(node, {
        type: 'replan_failed',
        error: `The planner's reply is invalid: ${getBadInputMessage(error)}`,
      })
    }
  }
}

/** Returns the outer values that nodes in `scope` can read: the loop variables and the container's dependencies. */
function getOuterValues(scope: Scope): Json {
  const dependencyNames =
    scope.container?.spec.references.filter(({ kind }) => kind !== 'peek').map(({ name }) => name) ?? []
  const variables = ['item', 'index', 'previous'].filter((name) => scope.getVariable(name) !== undefined)
  return Object.fromEntries([...variables, ...dependencyNames].map((name) => [name, scope.getValue(name)]))
}
