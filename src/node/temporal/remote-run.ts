import { setTimeout as sleep } from 'node:timers/promises'
import {
  ApplicationFailure,
  isGrpcServiceError,
  QueryNotRegisteredError,
  WorkflowFailedError,
  type Client,
  type WorkflowHandle,
} from '@temporalio/client'
import { ExternalStorageError } from '@temporalio/common'
import type { RunState } from '../../core/log/run-state.ts'
import { RunReader } from '../../formats/run-file/run-file.ts'
import { getErrorMessage } from '../../runtime/thrown.ts'
import {
  ANSWER_SIGNAL,
  LOG_QUERY,
  LOG_PAGE_LENGTH,
  INVALID_RUN_FAILURE_TYPE,
  RUN_WORKFLOW,
  STOP_SIGNAL,
  type AnswerSignal,
  type WorkflowResult,
} from './protocol.ts'

const RETRY_DELAY_MS = 1000
/** The poll interval for the run header, which a worker writes soon after it starts the workflow. */
const HEADER_POLL_INTERVAL_MS = 50
/** The server's error text for a history that no worker has processed. Transient errors have the same gRPC code. */
const UNSTARTED_HISTORY_MESSAGE = 'closed before WorkflowTaskStarted'
/** The gRPC codes `NOT_FOUND`, `PERMISSION_DENIED` and `UNAUTHENTICATED`. */
const NON_RETRYABLE_GRPC_CODES = new Set([5, 7, 16])

/** The outcome of a closed workflow. */
interface WorkflowOutcome {
  log?: string | undefined
  /** The failure or termination message, if any. */
  reason?: string
  isInvalid?: boolean
}

/** Thrown if the workflow closed without a log. */
class RunNotStartedError extends Error {
  override readonly name = 'RunNotStartedError'

  constructor({ isInvalid, reason = '' }: WorkflowOutcome) {
    super(
      `The run was ${isInvalid ? 'rejected' : 'terminated before it started'}, and nothing was run. ${reason}`.trim(),
    )
  }
}

/** The client for a run on Temporal. It reads the log incrementally and sends signals. */
export class RemoteRun {
  closed: WorkflowOutcome | undefined
  /** Resolves when the workflow has closed. Rejects only on a non-retryable error. */
  readonly closing: Promise<WorkflowOutcome>
  private readonly handle: WorkflowHandle
  /** The workflow execution that log queries are sent to. */
  private queryHandle: WorkflowHandle
  private readonly reader = new RunReader()
  private receivedLength = 0

  /** `onTransientError` is called before each retry, such as during a server restart. */
  constructor(
    private readonly client: Client,
    readonly id: string,
    private readonly onTransientError: (message: string) => void,
  ) {
    this.handle = this.queryHandle = client.workflow.getHandle(id)
    this.closing = this.waitForClose().then((closed) => (this.closed = closed))
    this.closing.catch(() => {})
  }

  /** Throws if `id` is not a dagscope run, or if the run failed validation. */
  async assertExists(): Promise<void> {
    if (!(await this.isClosed())) return
    const closed = await this.closing
    if (closed.isInvalid) throw new RunNotStartedError(closed)
  }

  /** Fetches the new log lines, applies them, and returns the run's state. */
  async syncState(): Promise<RunState> {
    for (;;) {
      const { closed } = this
      if (closed?.isInvalid) throw new RunNotStartedError(closed)
      // The result of a closed workflow contains the log, so no worker or replay is needed.
      if (closed?.log !== undefined) return this.appendLog(closed.log.slice(this.receivedLength))!
      const queryResult = this.queryHandle.query<Uint8Array, [number]>(LOG_QUERY, this.receivedLength)
      const page = await (closed ? queryResult : Promise.race([queryResult, this.closing.then(() => undefined)])).catch(
        (error: unknown) =>
          getErrorMessage(error).includes(UNSTARTED_HISTORY_MESSAGE)
            ? this.switchToPreviousHistory()
            : this.delayRetryOrThrow(error),
      )
      if (!page) continue
      const text = Buffer.from(page).toString()
      const state = this.appendLog(text)
      if (text.length >= LOG_PAGE_LENGTH - 1) continue
      if (state) return state
      if (closed) throw new RunNotStartedError(closed)
      await sleep(HEADER_POLL_INTERVAL_MS)
    }
  }

  sendAnswer(answer: AnswerSignal): Promise<void> {
    return this.handle.signal(ANSWER_SIGNAL, answer)
  }

  stop(): Promise<void> {
    return this.handle.signal(STOP_SIGNAL)
  }

  private async isClosed(): Promise<boolean> {
    const { type, status } = await this.handle.describe()
    if (type !== RUN_WORKFLOW) throw new Error(`"${this.id}" is a workflow of type ${type}, not a dagscope run.`)
    return status.name !== 'RUNNING' && status.name !== 'CONTINUED_AS_NEW'
  }

  /**
   * Queries the previous execution, which has the whole log if the workflow was terminated just after continue-as-new.
   */
  private async switchToPreviousHistory(): Promise<undefined> {
    const closed = await this.closing
    const { history } = await this.client.workflowService.getWorkflowExecutionHistory({
      namespace: this.client.options.namespace,
      execution: { workflowId: this.id },
      maximumPageSize: 1,
    })
    const previousRunId = history?.events?.[0]?.workflowExecutionStartedEventAttributes?.continuedExecutionRunId
    if (!previousRunId || this.queryHandle !== this.handle) throw new RunNotStartedError(closed)
    this.queryHandle = this.client.workflow.getHandle(this.id, previousRunId)
  }

  private appendLog(text: string): RunState | null {
    this.receivedLength += text.length
    this.reader.push(text)
    return this.reader.state
  }

  private async waitForClose(): Promise<WorkflowOutcome> {
    for (;;) {
      try {
        return { log: ((await this.handle.result()) as WorkflowResult).log }
      } catch (error) {
        if (error instanceof WorkflowFailedError) return toWorkflowOutcome(error)
        // The result is in external storage that this client cannot access. A worker can still serve the log by query.
        const isStorageError = (error as Error).cause instanceof ExternalStorageError
        if (!isStorageError) await this.delayRetryOrThrow(error)
        else if (await this.isClosed().catch((statusError: unknown) => this.delayRetryOrThrow(statusError))) return {}
      }
    }
  }

  private async delayRetryOrThrow(error: unknown): Promise<undefined> {
    const { cause = error } = error as Error
    // A query fails while the workflow task is failing, and may succeed on another worker.
    const isTransient = isGrpcServiceError(cause)
      ? !NON_RETRYABLE_GRPC_CODES.has(cause.code)
      : error instanceof QueryNotRegisteredError && !this.closed
    if (!isTransient) throw error
    this.onTransientError(getErrorMessage(cause))
    await sleep(RETRY_DELAY_MS)
  }
}

function toWorkflowOutcome({ cause, message }: WorkflowFailedError): WorkflowOutcome {
  const reason = cause?.message || message
  if (!(cause instanceof ApplicationFailure)) return { reason }
  return {
    reason,
    log: (cause.details?.[0] as WorkflowResult | undefined)?.log,
    isInvalid: cause.type === INVALID_RUN_FAILURE_TYPE,
  }
}
