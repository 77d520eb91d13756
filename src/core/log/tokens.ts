import type { Json } from '../../plan/values/json.ts'
import { toText } from '../../plan/expressions/template.ts'
import type { Tokens } from './events.ts'

export const NO_TOKENS: Tokens = Object.freeze({ input: 0, output: 0 })

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    ...((a.estimated || b.estimated) && { estimated: true }),
  }
}

/** In UTF-8 bytes, so a Chinese character counts three times as much as an ASCII character. */
const BYTES_PER_TOKEN = 4

export function estimateTokens(value: Json): number {
  return Math.ceil(new TextEncoder().encode(toText(value)).length / BYTES_PER_TOKEN)
}
