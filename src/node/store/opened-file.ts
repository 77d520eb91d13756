import { createHash, randomBytes } from 'node:crypto'
import { constants, createReadStream } from 'node:fs'
import { access, open, realpath, rename, rm, stat } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { decodeFileHead, encodeFile } from '../../formats/shared/file-encoding.ts'
import { DETECTION_HEAD_BYTES, recognise } from '../../formats/recognise.ts'
import { LIMITS, formatMegabytes } from '../../plan/values/limits.ts'

/** Polling works across renames, symbolic links and network drives, where file system events are unreliable. */
const POLL_INTERVAL_MS = 100
const MAX_POLLS = 10

interface FileVersion {
  chunks: readonly Buffer[]
  etag: string
}

export interface OpenedFile {
  name: string
  /** The absolute path. Undefined if the content is not a whole file on disk. */
  path?: string
  /** Returns the current content. `knownEtag` is the ETag of the caller's cached version, if any. */
  read(knownEtag?: string): Promise<FileVersion>
  /**
   * Writes `text` and returns the new ETag, or undefined if the current ETag is not `expectedEtag`. Undefined for a
   * read-only file.
   */
  write?: ((text: string, expectedEtag: string) => Promise<string | undefined>) | undefined
}

function createFileVersion(chunks: readonly Buffer[]): FileVersion {
  const hash = chunks.reduce((sum, chunk) => sum.update(chunk), createHash('sha256'))
  return { chunks, etag: `"${hash.digest('hex')}"` }
}

/** Only dagscope plans are writable, because a save would convert any other format. */
function isNativePlan([firstChunk]: readonly Buffer[]): boolean {
  return recognise(firstChunk ? decodeFileHead(firstChunk.subarray(0, DETECTION_HEAD_BYTES)) : '') === 'plan'
}

function ignoreNotFound(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error
  return undefined
}

/** Returns a read-only file with the constant content `bytes`, such as standard input. */
export function createInMemoryFile(name: string, bytes: Buffer): OpenedFile {
  const version = createFileVersion([bytes])
  return { name, read: async () => version }
}

export async function openDiskFile(path: string): Promise<OpenedFile> {
  const head = await createReadStream(path, {
    end: DETECTION_HEAD_BYTES,
    highWaterMark: DETECTION_HEAD_BYTES,
  }).toArray()
  let writeQueue: Promise<unknown> = Promise.resolve()
  let writtenEtag: string | undefined
  // Writes are serialized, or two saves of the same version could both pass the ETag check.
  const write: OpenedFile['write'] = (text, expectedEtag) => {
    const writeResult = writeQueue.then(async () => (writtenEtag = await replaceFile(path, text, expectedEtag)))
    writeQueue = writeResult.catch(() => {})
    return writeResult
  }
  return {
    name: basename(path),
    path: resolve(path),
    read: (knownEtag) =>
      loadStableVersion(path, (etag) => knownEtag === undefined || etag === knownEtag || etag === writtenEtag),
    write: isNativePlan(head) ? write : undefined,
  }
}

async function loadVersion(path: string): Promise<FileVersion> {
  if ((await stat(path)).size > LIMITS.runFile) throw new Error(`it is larger than ${formatMegabytes(LIMITS.runFile)}`)
  return createFileVersion(await createReadStream(path, { highWaterMark: 2 ** 20 }).toArray())
}

/**
 * Loads `path` once `isComplete` accepts its ETag or two consecutive polls match, because an editor may rename or
 * truncate the file during a save.
 */
async function loadStableVersion(path: string, isComplete: (etag: string) => boolean): Promise<FileVersion> {
  let previousEtag: string | undefined
  for (let pollCount = 0; pollCount < MAX_POLLS; pollCount++) {
    const version = await loadVersion(path).catch(ignoreNotFound)
    if (version && (version.etag === previousEtag || isComplete(version.etag))) return version
    previousEtag = version?.etag
    await sleep(POLL_INTERVAL_MS)
  }
  return loadVersion(path)
}

/** Writes `text` with the encoding and the BOM of the version that it replaces. */
async function replaceFile(path: string, text: string, expectedEtag: string): Promise<string | undefined> {
  const target = await realpath(path).catch(ignoreNotFound)
  if (target === undefined) return undefined
  const currentVersion = await loadVersion(target)
  if (currentVersion.etag !== expectedEtag) return undefined
  if (!isNativePlan(currentVersion.chunks)) throw new Error('it is no longer a dagscope plan')
  const bytes = Buffer.from(encodeFile(text, currentVersion.chunks[0] ?? new Uint8Array()))
  // Check write access explicitly, because a rename bypasses the file's permissions.
  await access(target, constants.W_OK)
  const temporaryPath = join(dirname(target), `.dagscope-${randomBytes(6).toString('hex')}.tmp`)
  const { mode } = await stat(target)
  const handle = await open(temporaryPath, 'wx', mode)
  try {
    await handle.writeFile(bytes)
    await handle.chmod(mode)
    await handle.sync()
    await handle.close()
    // Check the ETag again just before the rename, to minimize the race with other writers.
    if ((await loadVersion(target).catch(ignoreNotFound))?.etag !== expectedEtag) return undefined
    await rename(temporaryPath, target)
    return createFileVersion([bytes]).etag
  } finally {
    await handle.close()
    await rm(temporaryPath, { force: true })
  }
}
