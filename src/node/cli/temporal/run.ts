import { rmSync } from 'node:fs'
import { WorkflowExecutionAlreadyStartedError, type Client } from '@temporalio/client'
import type { RunState } from '../../../core/log/run-state.ts'
import type { PlanReadResult } from '../../../formats/shared/import-entry.ts'
import { isError } from '../../../plan/problem.ts'
import { createRunState } from '../../../runtime/new-run.ts'
import { createWorkflowInput, fetchWorkerCapabilities, startRunWorkflow } from '../../temporal/client.ts'
import type { ClusterConfig } from '../../temporal/cluster.ts'
import { assertNodeCountWithinLimit, getPayloadSizeError } from '../../temporal/limits.ts'
import type { WorkerCapabilities } from '../../temporal/protocol.ts'
import { createToolStubs } from '../../temporal/worker-capabilities.ts'
import { openOutputFile } from '../execution/output-file.ts'
import { assertRunToolsAvailable, type RunFlags } from '../execution/run-options.ts'
import { createInvalidPlanError, getDisplayName, loadPlan } from '../inputs/input-files.ts'
import { parseInputFlag } from '../inputs/json-flags.ts'
import { CommandError, EXIT_CODES } from '../terminal/command-error.ts'
import { formatProblemLine, printWarning } from '../terminal/output.ts'
import { connectFromFlags, createRemoteRun, printRunId, type ClientFlags } from './client.ts'
import { formatAttachCommand, watchRemoteRun } from './watch.ts'

const WORKER_WARNING_DELAY_MS = 3000

export async function handleTemporalRunCommand(
  file: string,
  flags: ClientFlags & RunFlags & { id?: string },
): Promise<number> {
  const parsedPlan = await loadPlan(file)
  if (parsedPlan.problems.some(isError)) throw createInvalidPlanError(file, parsedPlan.problems)
  const state = createRunState(parsedPlan, { seed: flags.seed, input: parseInputFlag(flags.input) })
  const { cluster, client } = await connectFromFlags(flags)
  const capabilities = await requireWorkerCapabilities(client, cluster)
  assertWorkerToolsAvailable(file, state, capabilities, parsedPlan)
  assertWithinTemporalLimits(state, capabilities, flags)
  for (const warning of parsedPlan.problems) printWarning(formatProblemLine(getDisplayName(file), warning))

  const { id = state.header.id } = flags
  const descriptor = await openOutputFile(flags, { 'the plan': file })
  await startRunWorkflow(client, cluster.taskQueue, id, state).catch((error: unknown) => {
    if (descriptor !== undefined && !flags.force) rmSync(flags.out!)
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error
    throw new CommandError(
      `The run "${id}" already exists, so nothing was run. To attach, run: ${formatAttachCommand(id, flags)}`,
    )
  })
  if (flags.detach) return printRunId(id, flags)
  printWarning(`Run ${id} is on Temporal, and continues if this command exits.`)
  return watchRemoteRun(createRemoteRun(client, id), descriptor, flags)
}

async function requireWorkerCapabilities(
  client: Client,
  { taskQueue, namespace }: ClusterConfig,
): Promise<WorkerCapabilities> {
  const queue = `the task queue "${taskQueue}" of namespace "${namespace}"`
  const warningTimer = setTimeout(() => printWarning(`Waiting for a worker on ${queue}.`), WORKER_WARNING_DELAY_MS)
  const capabilities = await fetchWorkerCapabilities(client, taskQueue).finally(() => clearTimeout(warningTimer))
  if (capabilities) return capabilities
  throw new CommandError(
    `No worker is polling ${queue}, so nothing was run. Start one with "dagscope worker".`,
    EXIT_CODES.failed,
  )
}

function assertWorkerToolsAvailable(
  file: string,
  state: RunState,
  capabilities: WorkerCapabilities,
  { locateProblem: locate }: PlanReadResult,
): void {
  try {
    assertRunToolsAvailable(file, state, { tools: createToolStubs(capabilities) }, locate)
  } catch (error) {
    if (error instanceof CommandError) error.message += ' On Temporal, pass these flags to "dagscope worker".'
    throw error
  }
}

function assertWithinTemporalLimits(state: RunState, { hasStore }: WorkerCapabilities, { store }: ClientFlags): void {
  if (store && !hasStore)
    throw new CommandError('The workers have no store. Pass them the same --store, or omit it here.')
  assertNodeCountWithinLimit(state, hasStore)
  const errorMessage = getPayloadSizeError('The plan, with its input,', createWorkflowInput(state), store !== undefined)
  if (errorMessage) throw new CommandError(store ? errorMessage : `${errorMessage} Pass it to this command too.`)
}
