import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { StorageDriver } from '@temporalio/common'
import { getErrorMessage } from '../../../runtime/thrown.ts'
import { resolveClusterConfig, type ClusterConfig } from '../../temporal/cluster.ts'
import { createDirectoryStorageDriver } from '../../temporal/payload-storage.ts'
import { CommandError, EXIT_CODES } from '../terminal/command-error.ts'

export interface ClusterFlags {
  temporal?: string
  namespace?: string
  taskQueue?: string
  store?: string
}

const DEFAULT_TASK_QUEUE = 'dagscope'

export async function parseClusterFlags(flags: ClusterFlags): Promise<ClusterConfig> {
  const { temporal: address, namespace, taskQueue = DEFAULT_TASK_QUEUE } = flags
  if (address !== undefined && !/^([\w.-]+|\[[\da-f:]+\])(:\d+)?$/i.test(address))
    throw new CommandError('--temporal takes HOST:PORT, such as localhost:7233. For TLS, set TEMPORAL_TLS=true.')
  const store = flags.store === undefined ? undefined : await loadStorageDriver(flags.store)
  try {
    return resolveClusterConfig({ address, namespace, taskQueue, store })
  } catch (error) {
    throw new CommandError(`Invalid Temporal configuration: ${getErrorMessage(error)}`)
  }
}

/**
 * Loads the driver for the directory or module at `path`. A missing directory is not created, because it is probably an
 * unmounted network share.
 */
async function loadStorageDriver(path: string): Promise<StorageDriver> {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) throw new CommandError(`--store ${path}: no such directory or module.`)
  if (stats.isDirectory()) return createDirectoryStorageDriver(resolve(path))
  try {
    const { default: driver } = (await import(pathToFileURL(resolve(path)).href)) as { default?: StorageDriver }
    if (driver?.name && typeof driver.store === 'function' && typeof driver.retrieve === 'function') return driver
    throw new Error('its default export must be a Temporal StorageDriver.')
  } catch (error) {
    throw new CommandError(`--store ${path}: ${getErrorMessage(error)}`)
  }
}

export function createConnectionError({ connection }: ClusterConfig, error: unknown): CommandError {
  return new CommandError(
    `Cannot reach Temporal at ${connection.address}: ${getErrorMessage(error)}`,
    EXIT_CODES.failed,
  )
}

/** Formats the cluster flags as arguments for a suggested command. */
export function formatClusterArgs({ temporal, namespace, taskQueue, store }: ClusterFlags): string[] {
  return Object.entries({ temporal, namespace, 'task-queue': taskQueue, store }).flatMap(([flag, value]) =>
    value ? [`--${flag}`, value] : [],
  )
}
