import './sandbox.ts'
import {
  ApplicationFailure,
  CancellationScope,
  CancelledFailure,
  condition,
  makeContinueAsNewFunc,
  workflowInfo,
} from '@temporalio/workflow'
import type { RunState } from '../../../core/log/run-state.ts'
import { resolveRunOutput } from '../../../core/log/summary.ts'
import { readRun } from '../../../formats/run-file/run-file.ts'
import { taskTimeoutMs, getPayloadSizeError } from '../limits.ts'
import type { ContinuationState, WorkflowResult, WorkerCapabilities, WorkflowInput } from '../protocol.ts'
import { DurableRun } from './durable-run.ts'
import { registerLogQuery } from './log-query.ts'
import { createInitialState } from './initial-state.ts'
import { localActivities } from './local-activities.ts'

/** The server terminates a workflow at 51,200 events or 50 MB. The margin is reserved for in-flight calls. */
const HISTORY_LIMITS = { events: 40_000, bytes: 25 * 2 ** 20 }
/** A longer history takes too long to replay. */
const MAX_PREFERRED_HISTORY_EVENTS = 15_000

/** Returns the worker's capabilities, so that a client can validate a run before starting it. */
export function dagscopeOffer(): Promise<WorkerCapabilities> {
  return localActivities.offer()
}

export async function dagscope(input: WorkflowInput | ContinuationState): Promise<WorkflowResult> {
  const continuation = workflowInfo().continuedFromExecutionRunId && 'log' in input ? input : undefined
  let run: DurableRun | undefined
  registerLogQuery(() => (run ?? continuation)?.log ?? '')
  const outerScope = CancellationScope.current()
  // Workflow cancellation reaches calls and timers only through the scheduler, as a `stop` command.
  return CancellationScope.nonCancellable(async () => {
    const capabilities = await localActivities.offer()
    const state = continuation ? readRun(continuation.log) : createInitialState(input as WorkflowInput, capabilities)
    run = new DurableRun(state, capabilities, continuation)
    outerScope.cancelRequested.catch(() => run?.stop())
    await Promise.race([run.runSession(), continueAsNewWhenDue(run, capabilities)])

    const result = createWorkflowResult(state, run.log, capabilities)
    if (state.status === 'done' || state.status === 'degraded') return result
    if (state.status === 'cancelled' && outerScope.consideredCancelled)
      throw new CancelledFailure('The run was stopped.')
    throw ApplicationFailure.nonRetryable(describeRunFailure(state), state.status, result)
  })
}

/** Drains the in-flight calls and continues as new when the history is long. Returns only if the run ends first. */
async function continueAsNewWhenDue(run: DurableRun, { hasStore }: WorkerCapabilities): Promise<void> {
  const { state } = run
  // Continue-as-new costs more for a large run, so the threshold grows with the node count.
  const minEventCount = Math.min(state.nodes.length, MAX_PREFERRED_HISTORY_EVENTS)
  const isHistoryFull = (): boolean =>
    workflowInfo().historyLength > HISTORY_LIMITS.events || workflowInfo().historySize > HISTORY_LIMITS.bytes
  const isHistoryLong = (): boolean => {
    const { continueAsNewSuggested, historyLength, historySize } = workflowInfo()
    return (
      isHistoryFull() ||
      (continueAsNewSuggested && (historyLength >= minEventCount || historySize > HISTORY_LIMITS.bytes / 2))
    )
  }
  let sizeError: string | undefined
  // If the log is too large to continue as new, the run may still finish in the remaining history.
  for (const isDue of [isHistoryLong, isHistoryFull]) {
    await condition(isDue)
    await run.drainCalls()
    if (state.ended) return
    const continuation = run.getContinuationState()
    sizeError = getPayloadSizeError('Its log', continuation, hasStore)
    const workflowTaskTimeout = taskTimeoutMs(state.nodes.length, continuation.log.length)
    if (!sizeError) await makeContinueAsNewFunc<typeof dagscope>({ workflowTaskTimeout })(continuation)
    if (isDue === isHistoryLong && !isHistoryFull()) run.resumeScheduling()
  }
  throw ApplicationFailure.nonRetryable(
    `The workflow history is full, and the run cannot continue as new. ${sizeError}`,
    'full',
  )
}

function createWorkflowResult(state: RunState, log: string, { hasStore }: WorkerCapabilities): WorkflowResult {
  const { status } = state
  const { output } = resolveRunOutput(state)
  const candidates = [
    { status, output, log },
    { status, output },
  ]
  return candidates.find((result) => !getPayloadSizeError('', result, hasStore)) ?? { status }
}

function describeRunFailure(state: RunState): string {
  if (state.status === 'cancelled') return 'The run was stopped.'
  const failed = state.abortedBy ?? state.nodes.find(({ status }) => status === 'failed')
  return failed ? `"${failed.id}" failed: ${failed.error}` : 'The run failed.'
}
