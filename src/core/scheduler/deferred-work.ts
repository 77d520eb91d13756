import { getEvaluationCost } from '../../plan/expressions/budget.ts'
import type { NodeSpec } from '../../plan/spec.ts'
import { LIMITS } from '../../plan/values/limits.ts'
import type { NodePhase } from '../log/node-state.ts'
import type { RunNode } from '../log/run-node.ts'
import type { CallReply } from './messages.ts'

export type DeferredTask =
  | { type: 'admission' | 'start' | 'recovery' | 'completion'; node: RunNode }
  | { type: 'reply'; node: RunNode; reply: CallReply }
  /** `phase` is the node's phase when its timer fired. */
  | { type: 'timer'; node: RunNode; phase: NodePhase | null }

/**
 * Tasks that may evaluate expressions, deferred to later scheduler steps once a step exceeds its evaluation budget. The
 * budget counts evaluation steps, not time, so a Temporal replay defers the same tasks. Nothing is logged: a resume
 * derives the same tasks from the nodes' phases.
 */
export class DeferredWork {
  /** The items of a loop share a spec. Queues are served round-robin, so a costly loop does not starve other nodes. */
  private readonly queues = new Map<NodeSpec, { tasks: DeferredTask[]; nextIndex: number }>()
  private maxCost = 0

  get isEmpty(): boolean {
    return this.queues.size === 0
  }

  get isOverBudget(): boolean {
    return getEvaluationCost() > this.maxCost
  }

  resetBudget(): void {
    this.maxCost = getEvaluationCost() + LIMITS.schedulerStepCost
  }

  clear(): void {
    this.queues.clear()
  }

  deferTask(task: DeferredTask): void {
    const { spec } = task.node
    const queue = this.queues.get(spec) ?? { tasks: [], nextIndex: 0 }
    this.queues.set(spec, queue)
    queue.tasks.push(task)
  }

  /** Removes and returns the next task. The queue must not be empty. */
  dequeueTask(): DeferredTask {
    const [spec, queue] = this.queues.entries().next().value!
    const task = queue.tasks[queue.nextIndex++]!
    this.queues.delete(spec)
    if (queue.nextIndex < queue.tasks.length) this.queues.set(spec, queue)
    return task
  }
}
