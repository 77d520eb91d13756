import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, openSync, readSync, writeFileSync } from 'node:fs'
import type { RunEvent } from '../../core/log/events.ts'
import type { RunState } from '../../core/log/run-state.ts'
import { encodeText, getFileEncoding, type FileEncoding } from '../../formats/shared/file-encoding.ts'
import { RunWriter } from '../../formats/run-file/run-file.ts'
import { LIMITS, formatMegabytes } from '../../plan/values/limits.ts'
import type { RunStore } from '../../runtime/session.ts'

const NEWLINE_BYTE = 10
const WHITESPACE_BYTES = [...Buffer.from(' \t\r\n')]
const FLUSH_THRESHOLD_CHARS = 2 ** 20

/**
 * Returns a store that appends to the file `descriptor`, in that file's encoding. In a real run, each call's start
 * event is synced to disk before the call is made.
 */
export function createRunFileStore(descriptor: number, state: Pick<RunState, 'header' | 'events'>): RunStore {
  const writer = new RunWriter(state.events.length ? state : undefined)
  const stats = fstatSync(descriptor)
  let { size } = stats
  const encoding = stats.isFile() && size > 0 ? readEncoding(descriptor) : 'utf-8'
  const writeText = (text: string): void => {
    const bytes = encodeText(text, encoding)
    size += bytes.length
    if (size > LIMITS.runFile) throw new Error(`a run file may be at most ${formatMegabytes(LIMITS.runFile)}`)
    writeFileSync(descriptor, bytes)
  }
  return {
    begin: (header) => writeText(writer.header(header)),
    append(events) {
      let text = ''
      for (const event of events) {
        text += writer.event(event)
        if (text.length < FLUSH_THRESHOLD_CHARS) continue
        writeText(text)
        text = ''
      }
      writeText(text)
      if (state.header.mode === 'real' && stats.isFile() && events.some(isCallStartEvent)) fdatasyncSync(descriptor)
    },
  }
}

function isCallStartEvent({ type }: RunEvent): boolean {
  return type === 'attempt_started' || type === 'fallback_started'
}

/**
 * Opens `file` for appending and returns its descriptor. Removes the last line if `isTruncated`, and ends the file with
 * a newline.
 */
export function openRunFileForAppend(file: string, isTruncated: boolean): number {
  const descriptor = openSync(file, 'r+')
  const encoding = readEncoding(descriptor)
  const newline = encodeText('\n', encoding)
  const { size } = fstatSync(descriptor)
  const lastTextOffset = findLastUnit(descriptor, size, encoding, (unit) => !WHITESPACE_BYTES.includes(unit))
  const end = isTruncated
    ? findLastUnit(descriptor, lastTextOffset, encoding, (unit) => unit === NEWLINE_BYTE)
    : lastTextOffset + newline.length
  ftruncateSync(descriptor, end)
  closeSync(descriptor)
  const appendDescriptor = openSync(file, 'a+')
  writeFileSync(appendDescriptor, newline)
  return appendDescriptor
}

function readEncoding(descriptor: number): FileEncoding {
  const head = Buffer.alloc(2)
  readSync(descriptor, head, 0, head.length, 0)
  return getFileEncoding(head)
}

/** Returns the byte offset of the last complete code unit before `endOffset` that satisfies `predicate`, or -1. */
function findLastUnit(
  descriptor: number,
  endOffset: number,
  encoding: FileEncoding,
  predicate: (unit: number) => boolean,
): number {
  const block = Buffer.alloc(65_536)
  const width = encoding === 'utf-8' ? 1 : 2
  const readUnit = (index: number): number =>
    encoding === 'utf-16be' ? block.readUInt16BE(index) : block.readUIntLE(index, width)
  for (let end = endOffset - (endOffset % width); end > 0; end -= block.length) {
    const start = Math.max(0, end - block.length)
    for (let index = readSync(descriptor, block, 0, end - start, start) - width; index >= 0; index -= width)
      if (predicate(readUnit(index))) return start + index
  }
  return -1
}
