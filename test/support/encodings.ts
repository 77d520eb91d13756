/** Encodes `text` like the `>` operator of Windows PowerShell: UTF-16LE with a BOM and CRLF. */
export const encodeUtf16Le = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')

export const encodeUtf16Be = (text) => encodeUtf16Le(text).swap16()

/** Only for characters that Windows-1252 shares with Latin-1. */
export const encodeCp1252 = (text) => Buffer.from(text, 'latin1')

export const UNICODE_ENCODERS = Object.entries({
  'UTF-8 with a BOM': (text) => Buffer.from(`\uFEFF${text}`),
  'UTF-16LE': encodeUtf16Le,
  'UTF-16BE': encodeUtf16Be,
})
