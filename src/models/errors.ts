import { formatMs } from '../plan/values/duration.ts'
import { isPermanentStatus, getErrorMessage } from '../runtime/thrown.ts'
import { ToolError } from '../runtime/tool.ts'
import { formatRedactedUrl, parseRetryAfterMs } from '../security/http/network.ts'
import type { Message } from '../plan/messages/message.ts'
import { joinMessages } from '../plan/messages/common-messages.ts'
import { createModelMessage } from './model-messages.ts'

/** Matches the context-overflow errors of OpenAI, DeepSeek, OpenRouter, Anthropic, llama.cpp and Qwen. */
const CONTEXT_OVERFLOW_PATTERN =
  /context.length.exceeded|maximum context length|prompt is too long|exceed.{0,20}context.size|range of input length/i
/** OpenAI responds with 429 if the account has no credit, which is a permanent error. */
const INSUFFICIENT_QUOTA_PATTERN = /insufficient_quota/
const MAX_ERROR_BODY_LENGTH = 1000

interface ApiError {
  statusCode?: number
  responseHeaders?: Record<string, string>
  responseBody?: string
}

function isContextOverflow(error: unknown): boolean {
  const { statusCode, responseBody = '' } = Object(error) as ApiError
  return statusCode === 413 || CONTEXT_OVERFLOW_PATTERN.test(`${getErrorMessage(error)} ${responseBody}`)
}

/** A server that does not support the schema responds with 400 or 422, and its message is not standardized. */
export function isPossibleSchemaRejection(error: unknown): boolean {
  const { statusCode } = Object(error) as ApiError
  return (statusCode === 400 || statusCode === 422) && !isContextOverflow(error)
}

export function toModelError(error: unknown, url: URL): ToolError {
  if (error instanceof ToolError) return error
  const { statusCode: status = 0, responseHeaders, responseBody = '' } = Object(error) as ApiError
  const detail = selectErrorDetail(getErrorMessage(error), responseBody.trim()).replace(/\.?$/, '.')
  const values = { url: formatRedactedUrl(url), detail }
  if (isContextOverflow(error))
    return new ToolError(createModelMessage('model.promptTooLong', values), { permanent: true })
  if (status < 400) return new ToolError(createModelMessage('model.failed', values))
  const isOutOfCredit = status === 402 || INSUFFICIENT_QUOTA_PATTERN.test(responseBody)
  const delayMs = parseRetryAfterMs(responseHeaders?.['retry-after'])
  const hint = isOutOfCredit ? createModelMessage('model.outOfCredit') : getStatusHint(status, delayMs)
  const message = createModelMessage('model.httpError', { ...values, status })
  return new ToolError(hint ? joinMessages('text.sentences', [message, hint]) : message, {
    permanent: isOutOfCredit || isPermanentStatus(status),
    retryAfterMs: delayMs,
  })
}

/**
 * The SDK parses one error format, and otherwise sets `message` to the status text. `body` is never truncated, because
 * a partial API key would escape redaction.
 */
function selectErrorDetail(message: string, body: string): string {
  const isMessageFromBody = body.includes(JSON.stringify(message).slice(1, -1))
  return isMessageFromBody || body.length > MAX_ERROR_BODY_LENGTH || /^(<|$)/.test(body) ? message : body
}

function getStatusHint(status: number, delayMs: number | undefined): Message | undefined {
  if (status === 401 || status === 403) return createModelMessage('model.checkKey')
  if (status === 404) return createModelMessage('model.checkName')
  if (status !== 429) return undefined
  return delayMs
    ? createModelMessage('model.rateLimitedWithDelay', { delay: formatMs(delayMs) })
    : createModelMessage('model.rateLimited')
}
