import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { utf16fromString } from '@exodus/bytes/utf16.js'

export type FileEncoding = 'utf-8' | 'utf-16le' | 'utf-16be'

export class EncodingError extends Error {
  override readonly name = 'EncodingError'
  readonly permanent = true

  /** `name` is the subject of the message: a file name, or "It". */
  constructor(name: string, encoding: FileEncoding) {
    const cause =
      encoding === 'utf-8' ? 'Its encoding may be Windows-1252 or another legacy one, or UTF-16 with no BOM. ' : ''
    super(`${name} is not ${encoding.toUpperCase()} text. ${cause}Save it as plain text in UTF-8.`)
  }
}

/** Returns UTF-8 unless `head`, the file's first bytes, starts with a UTF-16 byte order mark (BOM). */
export function getFileEncoding(head: Uint8Array): FileEncoding {
  return getBOMEncoding(head) ?? 'utf-8'
}

/** Decodes `head` for format detection only: invalid bytes become U+FFFD. */
export function decodeFileHead(head: Uint8Array): string {
  return new TextDecoder(getFileEncoding(head)).decode(head)
}

/**
 * Returns a function that decodes a file's chunks in order, drops the BOM, and throws an `EncodingError` for invalid
 * bytes. Unless `isLast` is set, an incomplete character at the end of `chunk` is buffered, so a truncated last line is
 * not an error.
 */
export function createFileDecoder(name: string, head: Uint8Array): (chunk: Uint8Array, isLast?: boolean) => string {
  const encoding = getFileEncoding(head)
  const createDecoder = (): TextDecoder => new TextDecoder(encoding, { fatal: true })
  let decoder = createDecoder()
  return (chunk, isLast = false) => {
    try {
      // After a power failure, the end of a file may be zero bytes, possibly starting in the middle of a character.
      const zeroIndex = encoding === 'utf-8' ? chunk.indexOf(0) : -1
      if (zeroIndex < 0) return decoder.decode(chunk, { stream: !isLast })
      const text = decoder.decode(chunk.subarray(0, zeroIndex), { stream: true })
      decoder = createDecoder()
      return text + decoder.decode(chunk.subarray(zeroIndex), { stream: !isLast })
    } catch (error) {
      throw error instanceof TypeError ? new EncodingError(name, encoding) : error
    }
  }
}

/** Decodes a whole file. Set `mayBeTruncated` for an append-only format, whose last character may be incomplete. */
export function decodeFile(name: string, bytes: Uint8Array, mayBeTruncated = false): string {
  const text = createFileDecoder(name, bytes)(bytes, !mayBeTruncated)
  // Binary data, and UTF-16 with no BOM, can be valid UTF-8.
  if (text.includes('\0')) throw new EncodingError(name, getFileEncoding(bytes))
  return text
}

/** Restores the BOM of a UTF-8 file to its decoded `text`, so that text which is edited and saved keeps it. */
export function restoreBom(text: string, head: Uint8Array): string {
  return getBOMEncoding(head) === 'utf-8' ? `\uFEFF${text}` : text
}

/** Encodes `text` in `encoding` without adding a BOM. */
export function encodeText(text: string, encoding: FileEncoding): Uint8Array {
  if (encoding === 'utf-8') return new TextEncoder().encode(text)
  return encoding === 'utf-16le' ? utf16fromString(text, 'uint8-le') : utf16fromString(text, 'uint8-be')
}

/** Encodes `text` to replace the file that starts with `head`, with that file's encoding and BOM. */
export function encodeFile(text: string, head: Uint8Array): Uint8Array {
  return encodeText(getBOMEncoding(head) ? text.replace(/^\uFEFF?/, '\uFEFF') : text, getFileEncoding(head))
}
