import { ApplicationFailure, workflowInfo } from '@temporalio/workflow'
import type { RunState } from '../../../core/log/run-state.ts'
import { compilePlan } from '../../../formats/plan/plan-file.ts'
import { createRunState } from '../../../runtime/new-run.ts'
import { assertToolsAvailable } from '../../../runtime/preflight.ts'
import { getErrorMessage } from '../../../runtime/thrown.ts'
import { toToolDefinitions } from '../../../runtime/tool.ts'
import { assertNodeCountWithinLimit } from '../limits.ts'
import { createToolStubs } from '../worker-capabilities.ts'
import { INVALID_RUN_FAILURE_TYPE, type WorkerCapabilities, type WorkflowInput } from '../protocol.ts'

/**
 * Validates `workflowInput`, which any Temporal client may send. Errors are non-retryable failures, because the
 * workflow task would otherwise be retried indefinitely.
 */
export function createInitialState(
  workflowInput: WorkflowInput | undefined,
  capabilities: WorkerCapabilities,
): RunState {
  try {
    if (!workflowInput?.plan) throw new Error('The workflow takes one argument: { "plan": …, "input": … }.')
    const state = createRunState(compilePlan(workflowInput.plan), {
      input: workflowInput.input,
      seed: workflowInput.seed,
    })
    assertToolsAvailable(state, toToolDefinitions(createToolStubs(capabilities)))
    assertNodeCountWithinLimit(state, capabilities.hasStore)
    state.header.workflow = workflowInfo().workflowId
    return state
  } catch (error) {
    throw ApplicationFailure.nonRetryable(getErrorMessage(error).slice(0, 10_000), INVALID_RUN_FAILURE_TYPE)
  }
}
