export interface ScriptToken {
  /** A `string` is a quoted literal, or a template literal with no substitution. */
  kind: 'identifier' | 'string' | 'other'
  text: string
  from: number
  to: number
}

const SPACE_OR_COMMENT = /\s+|\/\/.*|\/\*[^]*?(?:\*\/|$)/y
const IDENTIFIER = /[\p{ID_Start}_$][\p{ID_Continue}$]*/uy
// An unterminated literal runs to the end of its line, so that no character is scanned twice.
const STRING = /'(?:[^'\\\n]+|\\[^])*'?|"(?:[^"\\\n]+|\\[^])*"?/y
const TEMPLATE_PART = /[`}](?:[^`\\$]+|\\[^]|\$(?!\{))*(?:`|\$\{)?/y
const REGEX = /\/(?:[^/\\[\n]+|\\.|\[(?:[^\]\\\n]+|\\.)*\]?)*\/?/y
const NUMBER_OR_PUNCTUATOR = /\d[\w.]*|\.\.\.|\?\.(?!\d)|[=!]==?|=>|\+\+|--|[^]/y
const KEYWORDS_BEFORE_REGEX = new Set(['return', 'typeof', 'case', 'in', 'of', 'else', 'void', 'yield', 'await'])

/** Whether a `/` after `previous` is a division. */
function endsOperand(previous: ScriptToken | undefined): boolean {
  if (previous?.kind === 'identifier') return !KEYWORDS_BEFORE_REGEX.has(previous.text)
  return previous !== undefined && (previous.kind === 'string' || /^(\d|[)\]]$|\+\+|--|\/.)|`$/.test(previous.text))
}

/** Splits JavaScript `source` into tokens, without spaces and comments. It accepts invalid source. */
export function tokenizeScript(source: string): ScriptToken[] {
  const tokens: ScriptToken[] = []
  /** For each open brace, whether it starts a template literal's substitution. */
  const openBraces: boolean[] = []
  let offset = 0
  const consumeMatch = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = offset
    const text = pattern.exec(source)?.[0]
    offset += text?.length ?? 0
    return text
  }
  function readToken(): [ScriptToken['kind'], string] {
    const first = source[offset]
    if (first === '`' || (first === '}' && openBraces.pop())) {
      const part = consumeMatch(TEMPLATE_PART)!
      if (part.endsWith('${')) openBraces.push(true)
      return [first === '`' && part.endsWith('`') ? 'string' : 'other', part]
    }
    if (first === '{') openBraces.push(false)
    if (first === '/' && !endsOperand(tokens.at(-1))) return ['other', consumeMatch(REGEX)!]
    if (first === '"' || first === "'") return ['string', consumeMatch(STRING)!]
    const identifier = consumeMatch(IDENTIFIER)
    return identifier ? ['identifier', identifier] : ['other', consumeMatch(NUMBER_OR_PUNCTUATOR)!]
  }
  while (offset < source.length) {
    if (consumeMatch(SPACE_OR_COMMENT)) continue
    const from = offset
    const [kind, text] = readToken()
    tokens.push({ kind, text, from, to: offset })
  }
  return tokens
}
