import { Allow, parse as parsePartial } from 'partial-json'
import { findPlanInReply, stripReasoning } from '../formats/shared/model-reply.ts'
import { TextError } from '../formats/shared/parsed-text.ts'
import { deduplicateMessages, getEnglishText, type Message } from '../plan/messages/message.ts'
import { isList, isObject, type Json, type JsonObject } from '../plan/values/json.ts'
import { requestModelReply } from '../models/client.ts'
import type { ChatMessage, ModelReply } from '../models/chat.ts'
import type { ModelSettings } from '../models/settings.ts'
import { buildSystemPrompt, buildReplySchema, type PlannerCapabilities, type PlannerTask } from './instructions.ts'
import { RETRACTION_PATTERN, DECLINED_REQUEST_PATTERN } from './keywords.ts'
import type { PlannerOptions, PlannerStrategy } from './request.ts'
import { TranslatableError } from '../plan/messages/translatable-error.ts'
import { createPlannerMessage } from './planner-messages.ts'

/** Truncates the reply of a model that repeats itself. The length includes reasoning. */
const MAX_REPLY_LENGTH = 200_000
const MAX_QUOTED_REPLY_LENGTH = 8000
const MAX_PROBLEMS = 12

/** Returns the result for a valid `reply`, or its problems. */
export type ReplyValidator<T> = (reply: Json) => { result: T } | { problems: Message[] }

export interface PlanRequest extends Pick<
  PlannerOptions<Message>,
  'signal' | 'onText' | 'onStep' | 'onNodes' | 'report'
> {
  model: ModelSettings
  task: PlannerTask
  capabilities: PlannerCapabilities
  request: string
}

/**
 * Requests a plan, and retries once with the validation problems. Returns undefined if both replies are invalid. Throws
 * if the model declines the request.
 */
export async function requestPlan<T>(planRequest: PlanRequest, validate: ReplyValidator<T>): Promise<T | undefined> {
  const { model, task, capabilities, request, signal, report, onStep } = planRequest
  const chat = {
    system: buildSystemPrompt(task, capabilities),
    schema: buildReplySchema(task, capabilities),
    maxLength: MAX_REPLY_LENGTH,
    signal,
    report,
  }
  const messages: ChatMessage[] = [{ role: 'user', content: request }]
  for (const isRetry of [false, true]) {
    const reply = await requestModelReply(model, { ...chat, messages, onText: createNodeStreamHandler(planRequest) })
    const strategy: PlannerStrategy = isRetry
      ? 'retry'
      : reply.structured && isBareJson(reply.text)
        ? 'structured'
        : 'extracted'
    if (strategy === 'extracted') onStep?.({ rung: 'structured', problems: [describeUnstructuredReply(reply)] })
    const validation = validateReply(reply, validate)
    const problems = 'problems' in validation ? deduplicateMessages(validation.problems).slice(0, MAX_PROBLEMS) : []
    onStep?.({ rung: strategy, problems })
    if ('result' in validation) return validation.result
    const answer = stripReasoning(reply.text).trim()
    messages.push(
      {
        role: 'assistant',
        content: answer.slice(0, reply.error ? 300 : MAX_QUOTED_REPLY_LENGTH).toWellFormed() || '(nothing)',
      },
      {
        role: 'user',
        content: `The reply is invalid. Reply again in full${reply.error ? ', but shorter' : ''}, with only JSON.\n${problems.map(getEnglishText).join('\n')}`,
      },
    )
  }
  return undefined
}

function describeUnstructuredReply({ structured, error: failure }: ModelReply): Message {
  if (!structured) return createPlannerMessage('planning.schemaUnsupported')
  return createPlannerMessage(failure ? 'planning.incompleteReply' : 'planning.notPlainJson')
}

function isBareJson(text: string): boolean {
  try {
    return typeof JSON.parse(stripReasoning(text)) === 'object'
  } catch {
    return false
  }
}

function validateReply<T>(
  { text, error: failure }: ModelReply,
  validate: ReplyValidator<T>,
): ReturnType<ReplyValidator<T>> {
  if (failure?.kind === 'refused') throw new TranslatableError(failure.reason)
  if (failure) return { problems: [failure.reason] }
  try {
    return validate(extractPlan(text))
  } catch (error) {
    if (error instanceof TextError) return { problems: [error.toMessage()] }
    throw error
  }
}

/** Uses a plan from the reasoning only if the answer contains no JSON and does not retract it. */
function extractPlan(text: string): Json {
  try {
    return findPlanInReply(text).value as Json
  } catch (error) {
    const answer = stripReasoning(text).trim()
    if (DECLINED_REQUEST_PATTERN.test(answer))
      throw new TranslatableError(createPlannerMessage('planning.refused', { answer: answer.slice(0, 300) }), {
        cause: error,
      })
    const reasoning = /^(?:<think\w*>)?([^]*)<\/think/.exec(text.trimStart())?.[1]
    if (!reasoning?.includes('{') || answer.includes('{') || RETRACTION_PATTERN.test(answer)) throw error
    return findPlanInReply(reasoning).value as Json
  }
}

/** Returns an `onText` handler that calls `onNodes` whenever the streamed reply completes a node. */
function createNodeStreamHandler({ onText, onNodes }: PlanRequest): (text: string) => void {
  let reply = ''
  let emittedCount = 0
  onNodes?.([])
  return (text) => {
    reply += text
    onText?.(text)
    if (!onNodes || !text.includes('}')) return
    const nodes = parsePartialNodes(stripReasoning(reply))
    if (nodes.length > emittedCount) onNodes(nodes)
    emittedCount = Math.max(emittedCount, nodes.length)
  }
}

function parsePartialNodes(answer: string): JsonObject[] {
  const start = answer.search(/\[\s*\{/)
  try {
    const list = start < 0 ? [] : (parsePartial(answer.slice(start), Allow.ARR) as Json)
    return isList(list) ? list.filter(isObject) : []
  } catch {
    // A partial reply that does not parse is validated when it is complete.
    return []
  }
}
