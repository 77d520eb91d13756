import { condition, workflowInfo } from '@temporalio/workflow'
import type { RunNode } from '../../../core/log/run-node.ts'
import type { Json } from '../../../plan/values/json.ts'
import { getUpstreamValues } from '../../../core/log/node-values.ts'
import { MAX_INLINE_PAYLOAD_BYTES, getJsonByteLength } from '../limits.ts'
import type { WorkerCapabilities } from '../protocol.ts'

/** The calls that one workflow task schedules are sent in one gRPC message, which is limited to 4 MB. */
const MAX_BYTES_PER_TASK = 3_000_000
const CALL_OVERHEAD_BYTES = 1000
/** An externally stored payload is not part of the message, but storing it counts toward the task timeout. */
const STORED_PAYLOAD_WEIGHT = 0.05

/** Distributes calls with large payloads across workflow tasks. */
export class TaskBudget {
  private taskHistoryLength = 0
  private reservedBytes = 0
  private isWaiting = false

  constructor(
    private readonly capabilities: WorkerCapabilities,
    private readonly onReset: () => void,
  ) {}

  reserveBytes(node: RunNode, params: Json): boolean {
    if (this.isNewTask()) [this.taskHistoryLength, this.reservedBytes] = [workflowInfo().historyLength, 0]
    const size = getJsonByteLength([params, getUpstreamValues(node)])
    const cost =
      CALL_OVERHEAD_BYTES +
      (this.capabilities.hasStore ? Math.min(size, 2 * MAX_INLINE_PAYLOAD_BYTES) + size * STORED_PAYLOAD_WEIGHT : size)
    const isWithinBudget = this.reservedBytes === 0 || this.reservedBytes + cost <= MAX_BYTES_PER_TASK
    if (isWithinBudget) this.reservedBytes += cost
    else if (!this.isWaiting) void this.waitForNextTask()
    return isWithinBudget
  }

  private isNewTask(): boolean {
    return workflowInfo().historyLength !== this.taskHistoryLength
  }

  /** The 1 ms timeout forces a new workflow task if no other event creates one. */
  private async waitForNextTask(): Promise<void> {
    const { taskHistoryLength } = this
    this.isWaiting = true
    await condition(() => workflowInfo().historyLength !== taskHistoryLength, 1)
    this.isWaiting = false
    this.onReset()
  }
}
