import { setOwn, type Json, type JsonObject } from '../../plan/values/json.ts'
import { LIMITS } from '../../plan/values/limits.ts'
import { QUOTED_STRING_PATTERN } from '../../plan/expressions/path.ts'
import { toText } from '../../plan/expressions/template.ts'
import { isInexactInteger } from '../shared/parsed-text.ts'

const TOKEN_PATTERN = new RegExp(
  String.raw`\s*(${QUOTED_STRING_PATTERN}|[[\](){},:=]|(?:\$\{\d+\}|[^\s[\](){},:='"])+)`,
  'sy',
)
const KEYWORD_VALUES: JsonObject = { True: true, False: false, None: null, true: true, false: false, null: null }
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\', '"': '"', "'": "'" }
const CLOSING_BRACKETS: Record<string, string> = { '[': ']', '(': ')', '{': '}' }

class PythonSyntaxError extends Error {}

/**
 * Parses a call's arguments in Python syntax. As in LLMCompiler, `text` that is not valid Python becomes one string
 * argument.
 */
export function parseCallArguments(text: string): JsonObject {
  const tokens: string[] = []
  TOKEN_PATTERN.lastIndex = 0
  while (TOKEN_PATTERN.lastIndex < text.length) {
    const token = TOKEN_PATTERN.exec(text)?.[1]
    if (token === undefined) return toSingleArgument(text)
    tokens.push(token)
  }
  try {
    const params: Record<string, Json> = {}
    const parser = new LiteralParser([...tokens, ')'])
    parser.readItems(')', (index) => {
      const name = parser.readKeyword() ?? `arg${index + 1}`
      if (Object.hasOwn(params, name)) throw new PythonSyntaxError()
      setOwn(params, name, parser.readValue(0))
    })
    return parser.isAtEnd ? params : toSingleArgument(text)
  } catch (error) {
    if (error instanceof PythonSyntaxError) return toSingleArgument(text)
    throw error
  }
}

function toSingleArgument(text: string): JsonObject {
  return { arg1: /^(["'])(.*)\1$/s.exec(text)?.[2] ?? text }
}

class LiteralParser {
  private tokenIndex = 0

  constructor(private readonly tokens: readonly string[]) {}

  get isAtEnd(): boolean {
    return this.tokenIndex === this.tokens.length
  }

  /** Reads comma-separated items with `readItem`, then consumes `closingBracket`. */
  readItems(closingBracket: string, readItem: (index: number) => void): void {
    for (let index = 0; !this.consumeToken(closingBracket); index++) {
      readItem(index)
      if (!this.consumeToken(',') && this.tokens[this.tokenIndex] !== closingBracket) throw new PythonSyntaxError()
    }
  }

  readKeyword(): string | undefined {
    if (this.tokens[this.tokenIndex + 1] !== '=' || !/^[\p{L}_][\p{L}\p{N}_]*$/u.test(this.tokens[this.tokenIndex]!))
      return undefined
    return this.tokens[(this.tokenIndex += 2) - 2]
  }

  readValue(depth: number): Json {
    const token = this.tokens[this.tokenIndex++]
    if (token === undefined || depth > LIMITS.valueDepth) throw new PythonSyntaxError()
    if (!Object.hasOwn(CLOSING_BRACKETS, token)) return parseScalar(token)
    const items: Json[] = []
    const fields: Record<string, Json> = {}
    this.readItems(CLOSING_BRACKETS[token]!, () => {
      const item = this.readValue(depth + 1)
      if (token !== '{') items.push(item)
      else if (this.consumeToken(':')) setOwn(fields, toText(item), this.readValue(depth + 1))
      else throw new PythonSyntaxError()
    })
    return token === '{' ? fields : items
  }

  private consumeToken(token: string): boolean {
    return this.tokens[this.tokenIndex] === token && ++this.tokenIndex > 0
  }
}

function parseScalar(token: string): Json {
  if (/^[\])},:=]/.test(token)) throw new PythonSyntaxError()
  if (/^["']/.test(token))
    return token
      .slice(1, -1)
      .replace(/\\(?:u([\da-f]{4})|(.))/gis, (escapeSequence, code?: string, character?: string) =>
        code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[character!] ?? escapeSequence),
      )
  if (Object.hasOwn(KEYWORD_VALUES, token)) return KEYWORD_VALUES[token]!
  const isNumber = /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d{1,2})?$/i.test(token) && !isInexactInteger(token)
  return isNumber ? Number(token) : token
}
