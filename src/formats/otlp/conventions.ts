import type { Tokens } from '../../core/log/events.ts'
import { freezeJson } from '../../plan/values/freeze.ts'
import { getChild, isList, getOwn, setOwn, type Json } from '../../plan/values/json.ts'
import { parseJsonLossless } from '../shared/json-text.ts'
import type { Span } from './span.ts'

/**
 * The attribute keys for each field in OpenInference, current and past OpenTelemetry GenAI conventions, OpenLLMetry,
 * the AI SDK and Google's ADK. The first key present on a span wins. A key that ends in a dot is the prefix of a
 * flattened list.
 */
const ATTRIBUTE_KEYS = {
  input: [
    'input.value',
    'gen_ai.tool.call.arguments',
    'traceloop.entity.input',
    'ai.toolCall.args',
    'ai.prompt',
    'gcp.vertex.agent.tool_call_args',
  ],
  output: [
    'output.value',
    'gen_ai.tool.call.result',
    'traceloop.entity.output',
    'ai.toolCall.result',
    'gcp.vertex.agent.tool_response',
  ],
  request: [
    'gen_ai.input.messages',
    'llm.input_messages.',
    'gen_ai.prompt.',
    'gen_ai.prompt',
    'llm.prompts',
    'ai.prompt.messages',
    'gcp.vertex.agent.llm_request',
  ],
  reply: [
    'gen_ai.output.messages',
    'llm.output_messages.',
    'gen_ai.completion.',
    'gen_ai.completion',
    'ai.response.text',
    'gcp.vertex.agent.llm_response',
  ],
  model: ['gen_ai.response.model', 'gen_ai.request.model', 'llm.model_name', 'embedding.model_name'],
  tool: ['gen_ai.tool.name', 'tool.name', 'ai.toolCall.name'],
  kind: ['openinference.span.kind', 'gen_ai.operation.name', 'traceloop.span.kind'],
  tokensIn: ['gen_ai.usage.input_tokens', 'gen_ai.usage.prompt_tokens', 'llm.token_count.prompt'],
  tokensOut: ['gen_ai.usage.output_tokens', 'gen_ai.usage.completion_tokens', 'llm.token_count.completion'],
}

const MODEL_CALL_KINDS = ['llm', 'embedding', 'chat', 'generate_content', 'text_completion', 'embeddings']
const MESSAGE_EVENT_PATTERN = /^gen_ai\.(system|user|assistant|tool)\.message$/

/** The fields of a span, normalized across semantic conventions. */
export interface SpanSemantics {
  model: string | undefined
  request: Json | undefined
  reply: Json | undefined
  tokens: Tokens | undefined
  input: Json | undefined
  output: Json | undefined
  tool: string | undefined
  /** The operation kind, such as `chain`, `llm` or `execute_tool`. */
  kind: string | undefined
  isModelCall: boolean
  /** The attributes that are not represented by the fields above. */
  otherAttributes: Span['attributes']
}

export function parseSpanSemantics({ attributes, events }: Span): SpanSemantics {
  const consumedKeys = new Set<string>()
  const findValue = (keys: readonly string[]): Json | undefined => {
    for (const key of keys) {
      const value = key.endsWith('.')
        ? unflattenMessages(attributes, key, consumedKeys)
        : findAttribute({ attributes, events }, key)
      if (value !== undefined && consumedKeys.add(key)) return value
    }
    return undefined
  }
  const findString = (keys: readonly string[]): string | undefined =>
    keys.map((key) => getOwn(attributes, key)).find((value) => typeof value === 'string' && value !== '') as string
  const findContent = (keys: readonly string[], mimeType?: Json): Json | undefined =>
    parseIfJson(findValue(keys), mimeType)
  const [model, tool, kind] = [
    findString(ATTRIBUTE_KEYS.model),
    findString(ATTRIBUTE_KEYS.tool),
    findString(ATTRIBUTE_KEYS.kind)?.toLowerCase(),
  ]
  const request = tool
    ? undefined
    : (findContent(ATTRIBUTE_KEYS.request) ?? readMessageEvents(events, MESSAGE_EVENT_PATTERN))
  const reply = tool ? undefined : (findContent(ATTRIBUTE_KEYS.reply) ?? readMessageEvents(events, /^gen_ai\.choice$/))
  const isModelCall = kind ? MODEL_CALL_KINDS.includes(kind) : model !== undefined
  // For a model call, prefer the messages: its input and output attributes are less informative framework objects.
  const selectValue = (side: 'input' | 'output', messages: Json | undefined): Json | undefined => {
    const explicitValue =
      isModelCall && messages !== undefined
        ? undefined
        : findContent(ATTRIBUTE_KEYS[side], attributes[`${side}.mime_type`])
    return explicitValue === undefined ? messages : explicitValue
  }
  const input = selectValue('input', isList(request) ? { messages: request } : request)
  const output = selectValue('output', getReplyText(reply) ?? reply)
  const tokens = selectTokenCounts(
    ATTRIBUTE_KEYS.tokensIn.map(createCountReader(attributes)),
    ATTRIBUTE_KEYS.tokensOut.map(createCountReader(attributes)),
  )
  return {
    input,
    output,
    tool,
    kind,
    isModelCall,
    model,
    request,
    reply,
    tokens,
    otherAttributes: consumedKeys.size
      ? Object.fromEntries(Object.entries(attributes).filter(([key]) => !consumedKeys.has(key)))
      : attributes,
  }
}

/** Returns the text of `reply` if it is a single plain-text message. */
function getReplyText(reply: Json | undefined): string | undefined {
  const getOnlyItem = (list: Json | undefined): Json | undefined =>
    isList(list) && list.length === 1 ? list[0] : undefined
  const text =
    getChild(getOnlyItem(reply), 'content') ?? getChild(getOnlyItem(getChild(getOnlyItem(reply), 'parts')), 'content')
  return typeof text === 'string' && text !== '' ? text : undefined
}

/** Looks up `key` on the span and then on its events, since the GenAI conventions allow content on either. */
function findAttribute({ attributes, events }: Pick<Span, 'attributes' | 'events'>, key: string): Json | undefined {
  return attributes[key] ?? events.find((event) => key in event.attributes)?.attributes[key]
}

function createCountReader(attributes: Span['attributes']): (key: string) => number {
  return (key) => Number(attributes[key] ?? Number.NaN)
}

function selectTokenCounts(...candidates: [number[], number[]]): Tokens | undefined {
  const [input, output] = candidates.map((counts) => counts.find((count) => Number.isSafeInteger(count) && count >= 0))
  return input === undefined && output === undefined ? undefined : { input: input ?? 0, output: output ?? 0 }
}

function readMessageEvents(events: Span['events'], pattern: RegExp): Json | undefined {
  const messages = events.filter(({ name }) => pattern.test(name))
  if (messages.length === 0) return undefined
  return messages.map(({ name, attributes }) => ({ role: pattern.exec(name)![1] ?? 'assistant', ...attributes }))
}

/** Converts flattened attributes such as `llm.input_messages.0.message.role` to `[{ role, content }]`. */
function unflattenMessages(
  attributes: Span['attributes'],
  prefix: string,
  consumedKeys: Set<string>,
): Json | undefined {
  let messages: Map<number, Record<string, Json>> | undefined
  for (const key in attributes) {
    const [, index, field] =
      (key.startsWith(prefix) && /^(\d+)\.(?:message\.)?(.+)/.exec(key.slice(prefix.length))) || []
    if (!field) continue
    const message = (messages ??= new Map()).get(Number(index)) ?? {}
    setOwn(message, field, attributes[key]!)
    messages.set(Number(index), message)
    consumedKeys.add(key)
  }
  return messages && [...messages].toSorted(([a], [b]) => a - b).map(([, message]) => message)
}

/**
 * Parses `value` if it is JSON text, which is how flat attributes encode structured values. Invalid JSON is returned
 * unchanged.
 */
function parseIfJson(value: Json | undefined, mimeType: Json | undefined): Json | undefined {
  if (typeof value !== 'string' || (mimeType ? mimeType !== 'application/json' : !/^[[{]/.test(value))) return value
  try {
    return freezeJson(parseJsonLossless(value), Infinity)
  } catch {
    return value
  }
}

/** Returns the error message of a failed span, from its status or else from its exception event. */
export function getSpanErrorMessage({ error, events, attributes }: Span): string {
  const exception = events.findLast(({ name }) => name === 'exception')?.attributes
  const exceptionText = [exception?.['exception.type'], exception?.['exception.message']].filter(Boolean).join(': ')
  const status = attributes['http.response.status_code'] ?? attributes['http.status_code']
  return (
    error ||
    exceptionText ||
    String(attributes['error.type'] ?? (status ? `HTTP ${status}` : 'The span has an error status.'))
  )
}
