import { getToolName } from '../../../core/scheduler/next-call.ts'
import type { RunNode } from '../../../core/log/run-node.ts'
import type { Json } from '../../../plan/values/json.ts'
import type { WorkerCapabilities } from '../protocol.ts'
import { localActivities } from './local-activities.ts'

/**
 * Determines whether the next call is idempotent. If that depends on its params, as for `http`, a local activity
 * evaluates it first.
 */
export class IdempotencyResolver {
  private readonly byTool: Map<string, WorkerCapabilities['tools'][number]['idempotent']>
  private nextCall: { node: RunNode; params: Json; isIdempotent?: boolean } | undefined

  constructor(
    capabilities: WorkerCapabilities,
    private readonly onResolved: () => void,
  ) {
    this.byTool = new Map(capabilities.tools.map(({ name, idempotent }) => [name, idempotent]))
  }

  ensureResolved(node: RunNode, params: Json): boolean {
    if (this.byTool.get(getToolName(node)) !== 'by params') return true
    if (this.nextCall && this.nextCall.isIdempotent === undefined) return false
    if (this.nextCall?.node === node && this.nextCall.params === params) return true
    void this.queryWorker(node, params)
    return false
  }

  /** Returns whether `tool` is idempotent for the node that `ensureResolved` last returned true for. */
  isIdempotent(tool: string): boolean {
    const idempotent = this.byTool.get(tool)
    return (idempotent === 'by params' ? this.nextCall?.isIdempotent : idempotent) === true
  }

  private async queryWorker(node: RunNode, params: Json): Promise<void> {
    this.nextCall = { node, params }
    this.nextCall.isIdempotent = await localActivities.isIdempotent(getToolName(node), params).catch(() => false)
    this.onResolved()
  }
}
