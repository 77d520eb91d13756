import { BadInputError } from './path.ts'
import { tokenizeScript, type ScriptToken } from './script-tokens.ts'
import type { Insertion, TextPart } from './template.ts'

/** Replaces each inserted value while the script's literal text is tokenized. */
const PLACEHOLDER = '_'

/** Joins the parts of a script's `source`, so that no value can add code to it. */
export function joinScript(parts: readonly TextPart[]): string {
  const maskedParts = parts.map((part) => (typeof part === 'string' ? part : PLACEHOLDER))
  const tokens = tokenizeScript(maskedParts.join(''))
  let offset = 0
  let tokenIndex = 0
  const escaped = parts.map((part, index) => {
    const start = offset
    offset += maskedParts[index]!.length
    if (typeof part === 'string') return part
    while (tokenIndex < tokens.length && tokens[tokenIndex]!.to <= start) tokenIndex++
    const token = tokens[tokenIndex]
    const isInComment = token === undefined || token.from > start
    return isInComment ? '' : escapeValue(part, token, tokens[tokenIndex - 1])
  })
  return escaped.join('')
}

function escapeValue({ name, value, text }: Insertion, token: ScriptToken, previous: ScriptToken | undefined): string {
  const isInLiteral = token.kind === 'string' || /^[`}]/.test(token.text)
  if (isInLiteral)
    return text.replace(/[\\'"`${\n\r]/g, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`)
  if (token.text === PLACEHOLDER && !/^\??\.$/.test(previous?.text ?? '')) return JSON.stringify(value)
  if (/^\p{ID_Continue}*$/u.test(text)) return text
  throw new BadInputError(
    `${name} is inside a name or a regular expression in "source", so it may contain only letters, digits and _. Pass it in another param.`,
  )
}
