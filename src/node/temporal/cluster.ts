import type { DataConverter, StorageDriver } from '@temporalio/common'
import { loadClientConnectConfig, type ClientConnectConfig } from '@temporalio/envconfig'
import { createExternalStorage } from './payload-storage.ts'

const DEFAULT_ADDRESS = 'localhost:7233'

/** The Temporal settings that workers and clients must share. */
export interface ClusterConfig {
  connection: ClientConnectConfig['connectionOptions'] & { address: string }
  namespace: string
  taskQueue: string
  dataConverter: DataConverter
}

export interface ClusterOptions {
  address?: string | undefined
  namespace?: string | undefined
  taskQueue: string
  store?: StorageDriver | undefined
}

/** Fills in unset options, TLS and the API key from Temporal's environment variables and `temporal.toml`. */
export function resolveClusterConfig({ address, namespace, taskQueue, store }: ClusterOptions): ClusterConfig {
  const defaults = loadClientConnectConfig()
  return {
    connection: {
      ...defaults.connectionOptions,
      address: address ?? defaults.connectionOptions.address ?? DEFAULT_ADDRESS,
    },
    namespace: namespace ?? defaults.namespace ?? 'default',
    taskQueue,
    dataConverter: store ? { externalStorage: createExternalStorage(store) } : {},
  }
}
