const HTML_ENTITIES: Readonly<Record<string, string>> = { '&': 'amp', '"': 'quot', '<': 'lt', '>': 'gt', "'": 'apos' }

/** The Base64 or hex of a shorter value would match unrelated data. */
const MIN_ENCODED_BYTES = 8

/** Returns a pattern that matches `value` and its encoded forms, both unescaped and with URL, JSON or HTML escapes. */
export function createEchoPattern(value: string): RegExp {
  const patterns = [value, ...listEncodedForms(value)].map((form) =>
    Array.from(form, (character) => (/[a-z\d]/i.test(character) ? character : createEscapePattern(character))).join(''),
  )
  return new RegExp(patterns.join('|'), 'g')
}

/**
 * Returns the substrings that `value` produces in hex data, and in Base64 or Base64url data at each of three
 * alignments.
 */
export function listEncodedForms(value: string): string[] {
  const bytes = new TextEncoder().encode(value)
  if (bytes.length < MIN_ENCODED_BYTES) return []
  const base64Forms = [0, 1, 2].flatMap((offset) => {
    const encoded = Uint8Array.from([...new Uint8Array(offset), ...bytes]).toBase64()
    // The first and last characters also encode bits of the adjacent bytes.
    const form = encoded.slice(Math.ceil((offset * 8) / 6), Math.floor(((offset + bytes.length) * 8) / 6))
    return [form, form.replaceAll('+', '-').replaceAll('/', '_')]
  })
  return [...new Set([...base64Forms, bytes.toHex(), bytes.toHex().toUpperCase()])]
}

function createEscapePattern(character: string): string {
  const createHexPattern = (code: number, width: number): string =>
    code
      .toString(16)
      .padStart(width, '0')
      .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`)
  const units = character.split('').map((unit) => unit.charCodeAt(0))
  const codePoint = character.codePointAt(0)!
  const escapes = [
    String.raw`\\{0,3}` + units.map((unit) => `\\u${unit.toString(16).padStart(4, '0')}`).join(''),
    units.map((unit) => String.raw`\\{1,2}u${createHexPattern(unit, 4)}`).join(''),
    Array.from(new TextEncoder().encode(character), (byte) => `%(?:25)?${createHexPattern(byte, 2)}`).join(''),
    `&#0*${codePoint};|&#x0*${createHexPattern(codePoint, 1)};`,
    ...(character in HTML_ENTITIES ? [`&${HTML_ENTITIES[character]};`] : []),
    ...(character === ' ' ? [String.raw`\+`] : []),
  ]
  return `(?:${escapes.toReversed().join('|')})`
}
