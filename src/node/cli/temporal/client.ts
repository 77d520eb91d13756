import type { Client } from '@temporalio/client'
import { connectClient } from '../../temporal/client.ts'
import type { ClusterConfig } from '../../temporal/cluster.ts'
import { RemoteRun } from '../../temporal/remote-run.ts'
import { findFirstFlag } from '../inputs/find-flag.ts'
import { CommandError, EXIT_CODES } from '../terminal/command-error.ts'
import { printJson, printLine, printWarning } from '../terminal/output.ts'
import { createConnectionError, parseClusterFlags } from './cluster-flags.ts'
import type { WatchFlags } from './watch.ts'

export interface ClientFlags extends WatchFlags {
  detach?: boolean
}

const WORKER_FLAGS = ['tools', 'mcp', 'model', 'provider', 'baseUrl', 'allowHost', 'secret', 'service', 'knowledge']

export async function connectFromFlags(flags: ClientFlags): Promise<{ cluster: ClusterConfig; client: Client }> {
  const workerOnlyFlag = findFirstFlag(WORKER_FLAGS, flags)
  if (workerOnlyFlag)
    throw new CommandError(`On Temporal the workers make the calls: pass ${workerOnlyFlag} to "dagscope worker".`)
  const cluster = await parseClusterFlags(flags)
  const client = await connectClient(cluster).catch((error: unknown) =>
    Promise.reject(createConnectionError(cluster, error)),
  )
  return { cluster, client }
}

export function printRunId(id: string, { json }: ClientFlags): number {
  if (json) printJson({ id })
  else printLine(id)
  return EXIT_CODES.ok
}

/** Returns a client for the run `id` that prints at most one warning per minute about transient errors. */
export function createRemoteRun(client: Client, id: string): RemoteRun {
  let suppressedUntilMs = 0
  return new RemoteRun(client, id, (message) => {
    if (performance.now() < suppressedUntilMs) return
    suppressedUntilMs = performance.now() + 60_000
    printWarning(`Retrying after a transient error: ${message}`)
  })
}
