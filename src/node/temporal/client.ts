import { randomUUID } from 'node:crypto'
import { Client, Connection, TimeoutFailure, WorkflowFailedError } from '@temporalio/client'
import type { RunState } from '../../core/log/run-state.ts'
import { jsonEquals } from '../../plan/values/json.ts'
import type { ClusterConfig } from './cluster.ts'
import { taskTimeoutMs } from './limits.ts'
import { CAPABILITIES_WORKFLOW, RUN_WORKFLOW, type WorkerCapabilities, type WorkflowInput } from './protocol.ts'

const WORKER_RESPONSE_TIMEOUT = '30s'

export async function connectClient({ connection, namespace, dataConverter }: ClusterConfig): Promise<Client> {
  return new Client({ connection: await Connection.connect(connection), namespace, dataConverter })
}

/** Returns the capabilities of a worker on `taskQueue`, or undefined if none responds before the timeout. */
export async function fetchWorkerCapabilities(
  client: Client,
  taskQueue: string,
): Promise<WorkerCapabilities | undefined> {
  try {
    return await client.workflow.execute<() => Promise<WorkerCapabilities>>(CAPABILITIES_WORKFLOW, {
      taskQueue,
      workflowId: `dagscope-offer-${randomUUID()}`,
      workflowExecutionTimeout: WORKER_RESPONSE_TIMEOUT,
    })
  } catch (error) {
    if (error instanceof WorkflowFailedError && error.cause instanceof TimeoutFailure) return undefined
    throw error
  }
}

export function createWorkflowInput({ header: { plan, input, seed } }: RunState): WorkflowInput {
  // Omit `input` if it equals `plan.input`, to avoid sending it twice.
  return { plan, seed, ...(!jsonEquals(input, plan.input) && { input }) }
}

/** Starts the workflow for `state`. A duplicate `id` is rejected, so the call is safe to retry. */
export async function startRunWorkflow(client: Client, taskQueue: string, id: string, state: RunState): Promise<void> {
  await client.workflow.start(RUN_WORKFLOW, {
    taskQueue,
    workflowId: id,
    args: [createWorkflowInput(state)],
    workflowIdReusePolicy: 'REJECT_DUPLICATE',
    workflowTaskTimeout: taskTimeoutMs(state.nodes.length),
  })
}
