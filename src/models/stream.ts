import { transport } from '#transport'
import type { LanguageModel } from 'ai'
import type { Tokens } from '../core/log/events.ts'
import { estimateTokens } from '../core/log/tokens.ts'
import { LIMITS } from '../plan/values/limits.ts'
import { getErrorMessage } from '../runtime/thrown.ts'
import { ToolError } from '../runtime/tool.ts'
import { formatRedactedUrl, describeNetworkError } from '../security/http/network.ts'
import type { ChatRequest, ModelReply } from './chat.ts'
import { KeyRedactor } from './key-redactor.ts'
import { createVerbatimMessage, joinMessages } from '../plan/messages/common-messages.ts'
import { createModelMessage } from './model-messages.ts'

export interface ModelEndpoint {
  url: URL
  anthropic: boolean
  model: string
  apiKey: string | undefined
}

/** Anthropic rejects requests from a browser without this header. */
export const ANTHROPIC_HEADERS: Record<string, string> = { 'anthropic-dangerous-direct-browser-access': 'true' }
/** Both providers' strict modes forbid objects with additional properties, such as a tool's params. */
const NON_STRICT_SCHEMA_OPTIONS = {
  model: { strictJsonSchema: false },
  anthropic: { structuredOutputMode: 'jsonTool' },
}

/** The finish reasons of OpenRouter, vLLM and DeepSeek for an incomplete reply. The SDK maps each to "other". */
const ERROR_FINISH_REASONS = /^(error|abort|insufficient_system_resource)$/

/** Sends one streaming request through the AI SDK. The SDK's errors propagate unchanged. */
export async function streamReply(endpoint: ModelEndpoint, chat: ChatRequest): Promise<ModelReply> {
  const { system, messages, schema, signal, onText, report, maxLength = LIMITS.output } = chat
  const [{ streamText, Output, jsonSchema }, model] = await Promise.all([
    import('ai'),
    createLanguageModel(endpoint, chat),
  ])
  // Without an abort, an abandoned reply would keep streaming and consuming tokens.
  const abortController = new AbortController()
  const { stream } = streamText({
    model,
    instructions: system,
    messages,
    output: schema && Output.object({ schema: jsonSchema(structuredClone(schema) as object) }),
    providerOptions: NON_STRICT_SCHEMA_OPTIONS,
    abortSignal: signal ? AbortSignal.any([signal, abortController.signal]) : abortController.signal,
    maxRetries: 0,
    // Otherwise prompts and replies would be sent to any tracer that the host application registered with the SDK.
    telemetry: { isEnabled: false },
    onError: () => {},
  })
  let text = ''
  let isReasoning = false
  let finishReason: string | undefined
  let tokens: Tokens | undefined
  const redactor = new KeyRedactor(endpoint.apiKey)
  const emitText = (chunk: string): void => {
    text += chunk
    if (chunk) onText?.(chunk)
  }
  const appendChunk = (chunk: string): void => emitText(redactor.redactChunk(chunk))
  try {
    for await (const part of stream) {
      if (part.type === 'error') throw part.error
      if (part.type === 'finish') {
        const { inputTokens: input, outputTokens: output } = part.totalUsage
        finishReason = ERROR_FINISH_REASONS.test(part.rawFinishReason ?? '') ? 'error' : part.finishReason
        if (input || output) tokens = { input: input ?? 0, output: output ?? 0 }
      } else if (part.type === 'reasoning-delta' && (isReasoning || text === '')) {
        appendChunk(isReasoning ? part.text : `<think>${part.text}`)
        isReasoning = true
      } else if (part.type === 'text-delta') {
        appendChunk(isReasoning ? `</think>${part.text}` : part.text)
        isReasoning = false
      }
      if (text.length > maxLength) {
        finishReason = 'length'
        break
      }
    }
  } catch (error) {
    if (!isBrokenStream(error)) throw error
  } finally {
    abortController.abort()
    emitText(redactor.bufferedText)
    if (text || tokens) report?.({ reply: text, tokens: tokens ?? estimateUsage(chat, text) })
  }
  signal?.throwIfAborted()
  const replyError = getReplyError(finishReason, text, endpoint.url)
  return {
    text: isReasoning && !replyError ? `${text}</think>` : text,
    structured: schema !== undefined,
    ...(replyError && { error: replyError }),
  }
}

/** Estimates token usage for a server that reports none. */
function estimateUsage({ system = '', messages }: ChatRequest, reply: string): Tokens {
  const prompt = [system, ...messages.map(({ content }) => content)].join('\n')
  return { input: estimateTokens(prompt), output: estimateTokens(reply), estimated: true }
}

function isBrokenStream(error: unknown): boolean {
  const { name, statusCode } = Object(error) as { name?: string; statusCode?: number }
  if (name === 'AI_InvalidResponseDataError') return /finish reason/.test(getErrorMessage(error))
  return name === 'AI_APICallError'
    ? statusCode === 200
    : name === 'TypeError' && /terminated|network/i.test(getErrorMessage(error))
}

function getReplyError(finishReason: string | undefined, text: string, url: URL): ModelReply['error'] {
  if (finishReason === 'length') return { kind: 'cut_off', reason: createModelMessage('model.lengthLimit') }
  if (finishReason === 'content-filter') {
    const summary = createModelMessage('model.refused')
    const excerpt = text.slice(0, 200).trimEnd()
    return {
      kind: 'refused',
      reason: excerpt ? joinMessages('text.sentences', [summary, createVerbatimMessage(excerpt)]) : summary,
    }
  }
  if (finishReason === undefined || finishReason === 'error')
    return { kind: 'cut_off', reason: createModelMessage('model.endedEarly', { url: formatRedactedUrl(url) }) }
  return undefined
}

async function createLanguageModel(
  { url, anthropic, model, apiKey }: ModelEndpoint,
  { report }: ChatRequest,
): Promise<LanguageModel> {
  const fetchAndReport: typeof fetch = async (address, init) => {
    report?.({ model, request: JSON.parse(init!.body as string) })
    return toEventStream(await fetchModel(url, address, init), url)
  }
  const options = { baseURL: url.href, fetch: fetchAndReport }
  if (anthropic) {
    const { createAnthropic } = await import('@ai-sdk/anthropic')
    // If `apiKey` were undefined, the SDK would read a key from the environment and send it to any URL.
    return createAnthropic({ ...options, apiKey: apiKey ?? '', headers: ANTHROPIC_HEADERS })(model)
  }
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
  return createOpenAICompatible({
    ...options,
    name: 'model',
    apiKey,
    includeUsage: true,
    supportsStructuredOutputs: true,
  })(model)
}

/** Does not follow redirects, because `fetch` would forward the `x-api-key` header to the other host. */
export async function fetchModel(url: URL, ...[address, init]: Parameters<typeof fetch>): Promise<Response> {
  const response = await transport.fetch(address, { ...init, redirect: 'manual' }).catch((error: unknown) => {
    throw new ToolError(describeNetworkError(url, error))
  })
  if (response.type === 'opaqueredirect' || (response.status >= 300 && response.status < 400))
    throw new ToolError(createModelMessage('model.redirect', { url: formatRedactedUrl(url) }), {
      permanent: true,
    })
  return response
}

/** Converts a JSON response to a server-sent event, because some servers ignore `stream`. */
async function toEventStream(response: Response, url: URL): Promise<Response> {
  const type = response.headers.get('content-type') ?? ''
  if (response.ok && type.includes('html'))
    throw new ToolError(createModelMessage('model.webPage', { url: formatRedactedUrl(url) }), { permanent: true })
  if (!response.ok || !type.startsWith('application/json')) return response
  const completion = (await response.json()) as { choices?: { message?: unknown }[] }
  const choices = completion.choices?.map((choice) => ({ finish_reason: 'stop', ...choice, delta: choice.message }))
  return new Response(`data: ${JSON.stringify({ ...completion, choices })}\n\n`)
}
