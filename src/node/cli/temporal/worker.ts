import { fileURLToPath } from 'node:url'
import type { LogEntry } from '@temporalio/worker'
import { getErrorMessage } from '../../../runtime/thrown.ts'
import { connectWorker, createWorker } from '../../temporal/worker.ts'
import { createRunOptions } from '../execution/run-options.ts'
import type { CommonFlags } from '../inputs/load-tools.ts'
import { EXIT_CODES } from '../terminal/command-error.ts'
import { printJson, printLine, printWarning } from '../terminal/output.ts'
import { createConnectionError, parseClusterFlags, type ClusterFlags } from './cluster-flags.ts'

interface WorkerFlags extends CommonFlags, ClusterFlags {
  slots: number
  grace: number
  heartbeatTimeout: number
}

export async function handleWorkerCommand(flags: WorkerFlags): Promise<number> {
  const cluster = await parseClusterFlags(flags)
  const runOptions = await createRunOptions(flags)
  const connection = await connectWorker(cluster, printLogEntry).catch((error: unknown) =>
    Promise.reject(createConnectionError(cluster, error)),
  )
  const worker = await createWorker(connection, cluster, runOptions, {
    workflowsPath: fileURLToPath(new URL('../temporal/workflow.js', import.meta.url)),
    slots: flags.slots,
    graceMs: flags.grace * 1000,
    heartbeatTimeoutMs: flags.heartbeatTimeout * 1000,
  })
  const workerPromise = worker.run()
  const { namespace, taskQueue } = cluster
  const { address } = cluster.connection
  if (flags.json) printJson({ address, namespace, task_queue: taskQueue, tools: Object.keys(runOptions.tools ?? {}) })
  else
    printLine(`Serving the task queue "${taskQueue}" of namespace "${namespace}" at ${address}.\nPress Ctrl+C to stop.`)

  return new Promise((resolve, reject) => {
    const stopWorker = (): void => {
      if (worker.getState() !== 'RUNNING') return resolve(EXIT_CODES.interrupted)
      printWarning(`Shutting down. Calls in flight have ${flags.grace} s to finish; a second signal aborts them.`)
      worker.shutdown()
    }
    process.on('SIGINT', stopWorker).on('SIGTERM', stopWorker)
    workerPromise.then(() => resolve(EXIT_CODES.ok), reject)
  })
}

/** Prints only the workflow id, the message and the cause, because other `meta` fields may contain a call's values. */
function printLogEntry({ message, meta }: LogEntry): void {
  const runLabel = meta?.workflowId ? ` run ${meta.workflowId}:` : ''
  const error = meta?.error ?? meta?.failure
  const cause = error ? `: ${getErrorMessage(error).slice(0, 500)}` : ''
  printWarning(`${new Date().toISOString()}${runLabel} ${message}${cause}`)
}
