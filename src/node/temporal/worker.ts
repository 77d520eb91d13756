import { DefaultLogger, NativeConnection, Runtime, Worker, type LogEntry } from '@temporalio/worker'
import { createActivities, HEARTBEAT_INTERVAL_MS, type ActivityDependencies } from './activities.ts'
import type { ClusterConfig } from './cluster.ts'

export interface WorkerSettings {
  /** The path of the bundle built from src/node/temporal/workflow. */
  workflowsPath: string
  /** The maximum number of concurrent calls, across all runs. */
  slots: number
  /** The time that in-flight calls have to finish after `shutdown`. */
  graceMs: number
  heartbeatTimeoutMs: number
}

/**
 * The SDK treats five seconds of synchronous work as a deadlock, and reads this option although its types omit it.
 * Compiling a large plan on a loaded machine takes longer. The workflow task timeout still applies.
 */
const ISOLATE_TIMEOUT_OPTIONS = { isolateExecutionTimeout: '120s' }

/**
 * Installs the SDK runtime and connects. Call it once per process. `log` receives SDK and workflow warnings. The caller
 * handles shutdown signals.
 */
export function connectWorker(
  { connection }: ClusterConfig,
  log: (entry: LogEntry) => void,
): Promise<NativeConnection> {
  Runtime.install({
    logger: new DefaultLogger('WARN', log),
    telemetryOptions: { logging: { filter: { core: 'WARN', other: 'ERROR' }, forward: {} } },
    shutdownSignals: [],
  })
  return NativeConnection.connect(connection)
}

export function createWorker(
  connection: NativeConnection,
  { namespace, taskQueue, dataConverter }: ClusterConfig,
  dependencies: ActivityDependencies,
  { workflowsPath, slots, graceMs, heartbeatTimeoutMs }: WorkerSettings,
): Promise<Worker> {
  return Worker.create({
    connection,
    namespace,
    taskQueue,
    dataConverter,
    workflowsPath,
    activities: createActivities(dependencies, {
      hasStore: dataConverter.externalStorage !== undefined,
      heartbeatTimeoutMs,
    }),
    maxConcurrentActivityTaskExecutions: slots,
    maxHeartbeatThrottleInterval: HEARTBEAT_INTERVAL_MS,
    shutdownGraceTime: graceMs,
    // The time before another worker takes over the runs of a dead worker.
    stickyQueueScheduleToStartTimeout: '5s',
    ...ISOLATE_TIMEOUT_OPTIONS,
  })
}
