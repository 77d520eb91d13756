import { jsonrepair } from 'jsonrepair'
import { isList, isObject, type Json } from '../../plan/values/json.ts'
import { parseJsonText } from './json-text.ts'
import { parseAtOffset, TextError, type ParsedText } from './parsed-text.ts'
import { parseYamlText } from './yaml-text.ts'
import { createSyntaxMessage } from './syntax-messages.ts'

const JSON_START_PATTERN = /\[\s*\{|\{\s*(?:["'“]|\w+\s*:)/g
const YAML_FENCE_PATTERN = /^```(?:ya?ml)?[ \t]*\r?\n([^]*?)^```/gm
const PLAN_KEY_PATTERN = /^(nodes|tasks|steps|plan|remove)$/i
const NODE_KEY_PATTERN =
  /^(tool|tool_?name|type|agent|agent_?name|depends_?on|dependencies|deps|description|params|node_?id)$/i

const PLAN_FIELD_PATTERN = /\b(nodes|tasks|steps|plan|tool|type|id)["']?\s*:/i

/**
 * Whether `text` is a model's chat reply rather than a plan file. An unindented code fence cannot occur in a YAML plan.
 */
export function isModelReply(text: string): boolean {
  if (/^```|^\s*<think(ing)?>/.test(text) || /^(```|<\/think)/m.test(text)) return true
  // Flow-style YAML may start with comments.
  if (/^(\s*#.*\n)+\s*[[{]/.test(text)) return false
  return (
    !/^(nodes|tasks|steps|plan|name|goal|version)\s*:|^[ \t]*- +(\{|\w+:)/im.test(text) &&
    text.search(JSON_START_PATTERN) >= 0
  )
}

export function stripReasoning(text: string): string {
  const end =
    /^\s*<think(?:ing)?>[^]*?(?:<\/think(?:ing)?>|$)/.exec(text) ?? /^[^]*?(?:^|\n)<\/think(?:ing)?>/.exec(text)
  return text.slice(end?.[0].length ?? 0)
}

/**
 * Returns the JSON values in `text` from `startOffset`, by default the end of the reasoning block. Throws if a value is
 * unclosed.
 */
export function extractJsonValues(
  text: string,
  startOffset: number = text.length - stripReasoning(text).length,
): ParsedText[] {
  const values: ParsedText[] = []
  JSON_START_PATTERN.lastIndex = startOffset
  for (let start = JSON_START_PATTERN.exec(text); start; start = JSON_START_PATTERN.exec(text)) {
    const end = findValueEnd(text, start.index)
    if (end === undefined)
      throw new TextError(
        createSyntaxMessage(
          PLAN_FIELD_PATTERN.test(text.slice(start.index)) ? 'syntax.replyTruncated' : 'syntax.replyUnclosed',
        ),
        text.length,
      )
    JSON_START_PATTERN.lastIndex = end
    values.push(...parseJsonLeniently(text.slice(start.index, end), start.index))
  }
  return values
}

/** Returns the final JSON value in `reply`, ignoring its reasoning block. */
export function extractJsonAnswer(reply: string): Json | undefined {
  const answer = stripReasoning(reply)
  try {
    return parseJsonText(/^```\w*\n([^]*)^```/m.exec(answer)?.[1] ?? answer).value as Json
  } catch {
    return extractJsonValues(answer).at(-1)?.value as Json | undefined
  }
}

/** Returns the last plan in the reply `text`. Earlier plans are treated as drafts. */
export function findPlanInReply(text: string): ParsedText {
  const answer = stripReasoning(text)
  const fenced = [...answer.matchAll(YAML_FENCE_PATTERN)].filter(([, body]) => /^(nodes|tasks|steps):|^- /m.test(body!))
  const getBodyOffset = (fence: RegExpExecArray): number =>
    text.length - answer.length + fence.index + fence[0].indexOf('\n') + 1
  const values = fenced.map((fence) => parseAtOffset(() => parseYamlText(fence[1]!), getBodyOffset(fence)))
  const jsonFence = text.lastIndexOf('```json')
  if (fenced.length === 0) values.push(...extractJsonValues(text))
  else if (jsonFence > getBodyOffset(fenced.at(-1)!)) values.push(...extractJsonValues(text, jsonFence))
  const plan = values.findLast(({ value }) => isPlanLike(value))
  if (plan) return plan
  if (answer.trim() === '') throw new TextError(createSyntaxMessage('syntax.replyWithoutAnswer'), text.length)
  const message = values.length
    ? createSyntaxMessage('syntax.replyWithoutNodes')
    : createSyntaxMessage('syntax.replyWithoutJson', { answer: answer.trim().slice(0, 200) })
  throw new TextError(message, text.length - answer.length)
}

function findValueEnd(text: string, start: number): number | undefined {
  let depth = 0
  let previous = ''
  for (let index = start; index < text.length; index++) {
    const character = text[index]!
    if (character === '\\') index++
    else if (character === '"' || (character === "'" && ':,[{'.includes(previous)))
      index = findClosingQuote(text, index) ?? index
    else if (character === '[' || character === '{') depth++
    else if ((character === ']' || character === '}') && --depth === 0) return index + 1
    if (character > ' ') previous = character
  }
  return undefined
}

/**
 * Returns the index of the quote that closes the one at `start`. A single quote may be an apostrophe, so it must be
 * closed on the same line.
 */
function findClosingQuote(text: string, start: number): number | undefined {
  const quote = text[start]
  for (let index = start + 1; index < text.length && (quote === '"' || text[index] !== '\n'); index++) {
    if (text[index] === quote) return index
    if (text[index] === '\\') index++
  }
  return undefined
}

function parseJsonLeniently(json: string, start: number): ParsedText[] {
  try {
    return [parseAtOffset(() => parseJsonText(json), start)]
  } catch (error) {
    if ((error as TextError).code !== 'syntax') throw error
  }
  try {
    return [{ value: parseJsonText(jsonrepair(json)).value, getOffset: () => start }]
  } catch {
    // The text only resembles JSON.
    return []
  }
}

function isPlanLike(value: unknown): boolean {
  if (isList(value))
    return value.some((node) => isObject(node) && Object.keys(node).some((key) => NODE_KEY_PATTERN.test(key)))
  return (
    isObject(value) &&
    Object.entries(value).some(([key, nodes]) => PLAN_KEY_PATTERN.test(key) && typeof nodes === 'object')
  )
}
