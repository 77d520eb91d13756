// oxlint-disable-next-line typescript/triple-slash-reference -- the package has no types, and tsconfig.temporal.json includes only what is imported
/// <reference path="./html-encoding-sniffer.d.ts" />
import { TextDecoder } from '@exodus/bytes/encoding-browser.js'
import sniffEncoding from 'html-encoding-sniffer'
import { ToolError } from '../../runtime/tool.ts'
import { findCharset } from './network.ts'

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|javascript|x-ndjson|x-www-form-urlencoded)$/
const BINARY_TYPE = /^(image|audio|video|font)\/|\/pdf$/
/** A browser also applies a `<meta charset>` after the first 1,024 bytes, by reparsing the page. */
const MAX_PRESCAN_BYTES = 65_536

/**
 * Decodes a response body by its BOM, else the charset in `contentType`, else its `<meta>` or XML declaration, else as
 * UTF-8. Returns null for binary data, and throws for text that is invalid in that encoding. `subject` starts the error
 * message.
 */
export function decodeResponseBody(bytes: Uint8Array, contentType: string, subject: string): string | null {
  const essence = contentType.split(';', 1)[0]!.trim().toLowerCase()
  const encoding = sniffEncoding(bytes, {
    transportLayerEncodingLabel: findCharset(contentType),
    defaultEncoding: 'UTF-8',
    ...(essence === 'text/html' || essence === '' ? { maxPrescanBytes: MAX_PRESCAN_BYTES } : { xml: true }),
  })
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes)
    if (!text.includes('\0')) return text
  } catch {
    // Reported below.
  }
  if (!TEXT_TYPE.test(essence) && (BINARY_TYPE.test(essence) || bytes.some(isBinaryDataByte))) return null
  throw new ToolError(
    `${subject} is not valid ${encoding} text. The server must declare its real encoding, as in "Content-Type: ${essence || 'text/plain'}; charset=windows-1252".`,
    { permanent: true },
  )
}

/** The MIME Sniffing standard's test: a control character other than tab, line feed, form feed, carriage return or escape. */
function isBinaryDataByte(byte: number): boolean {
  return byte < 0x20 && ![0x09, 0x0a, 0x0c, 0x0d, 0x1b].includes(byte)
}
