import { createHash, randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { ExternalStorage, StorageDriverClaim, type Payload, type StorageDriver } from '@temporalio/common'
import { MAX_INLINE_PAYLOAD_BYTES } from './limits.ts'

const JSON_ENCODING = Buffer.from('json/plain')
const PAYLOAD_PATH_PATTERN = /^[\w-]+\/[\da-f]{64}\.json$/

/**
 * Offloads large JSON payloads to `driver`. Binary payloads are log pages and stay inline, because a client may have no
 * store.
 */
export function createExternalStorage(driver: StorageDriver): ExternalStorage {
  return new ExternalStorage({
    drivers: [driver],
    payloadSizeThreshold: MAX_INLINE_PAYLOAD_BYTES,
    driverSelector: (_, { metadata }) =>
      metadata?.encoding && JSON_ENCODING.equals(metadata.encoding) ? driver : null,
  })
}

/**
 * Returns a driver that stores payloads in the shared `rootDirectory`, with one subdirectory per run. Files are named
 * by content hash.
 */
export function createDirectoryStorageDriver(rootDirectory: string): StorageDriver {
  async function writePayload(runId: string, { data }: Payload): Promise<StorageDriverClaim> {
    const file = `${runId.replace(/[^\w-]/g, '_').slice(0, 200)}/${createHash('sha256').update(data!).digest('hex')}.json`
    const path = join(rootDirectory, file)
    if (!existsSync(path)) {
      // Write and then rename, so that a history never references a partially written file.
      const temporaryPath = `${path}.${randomUUID()}`
      await mkdir(dirname(path), { recursive: true })
      await writeFile(temporaryPath, data!, { flush: true })
      await rename(temporaryPath, path)
    }
    return new StorageDriverClaim({ file })
  }

  async function readPayload({ claimData: { file = '' } }: StorageDriverClaim): Promise<Payload> {
    if (!PAYLOAD_PATH_PATTERN.test(file)) throw new Error(`"${file}" is not a valid payload path.`)
    return { metadata: { encoding: JSON_ENCODING }, data: await readFile(join(rootDirectory, file)) }
  }

  return {
    name: 'dagscope',
    type: 'dagscope.folder',
    store({ target, limiter }, payloads) {
      const runId = (target?.kind !== 'nexus' && target?.id) || '_'
      return Promise.all(payloads.map((payload) => limiter.permit(payload, () => writePayload(runId, payload))))
    },
    retrieve: ({ limiter }, claims) =>
      Promise.all(claims.map((claim) => limiter.permit(claim, () => readPayload(claim)))),
  }
}
