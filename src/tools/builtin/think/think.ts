import { findPlanInReply, extractJsonAnswer, stripReasoning } from '../../../formats/shared/model-reply.ts'
import type { Json, JsonObject } from '../../../plan/values/json.ts'
import { toText } from '../../../plan/expressions/template.ts'
import { importNodes } from '../../../runtime/call-context.ts'
import { findSchemaMismatch } from '../../../runtime/validate.ts'
import { createAgentRequest, parseAgentStep, type AgentParams } from './agent.ts'
import { createToolCatalog, formatToolCatalog } from '../../prompts/tool-catalog.ts'
import { requestCompletion } from '../../../models/client.ts'
import type { ChatRequest } from '../../../models/chat.ts'
import type { BuiltinContext } from '../shared/builtin-tool.ts'
import { NODE_FORMAT_PROMPT } from '../../prompts/node-format-prompt.ts'

interface ThinkParams {
  prompt: Json
  system?: Json
  model?: string
  schema?: JsonObject
  context?: string
  expand?: boolean
  /** Set if the node is a sub-agent's thought. */
  agent?: AgentParams
}

export async function runThink(
  { prompt, system, model, schema, context, expand, agent }: ThinkParams,
  { model: settings, getTools, call }: BuiltinContext,
): Promise<Json> {
  const { signal, stream, unreferenced, addNodes, report } = call
  const requestText = (chat: ChatRequest): Promise<string> =>
    requestCompletion(settings!, { ...chat, model, signal, onText: stream, report })
  const results = Object.entries(context === 'none' ? {} : unreferenced).map(([id, value]) =>
    value === null ? `No result came from "${id}".` : `Result of "${id}":\n${toText(value)}`,
  )
  const content = [toText(prompt), ...results].join('\n\n')
  if (agent) {
    const task = { prompt: content, system: toText(system ?? null), model }
    const { output, nodes } = parseAgentStep(
      extractAnswer(await requestText(createAgentRequest(task, agent, createToolCatalog(getTools(), agent.tools)))),
      task,
      agent,
    )
    addNodes(nodes)
    return output
  }
  const format = expand
    ? `Reply with only a JSON list of the nodes to add to the running plan.\n${NODE_FORMAT_PROMPT}\n\nThese are the only tools:\n${formatToolCatalog(createToolCatalog(getTools()))}`
    : schema && `Reply with only JSON that fits this JSON Schema:\n${JSON.stringify(schema)}`
  const reply = await requestText({
    system: [toText(system ?? null), format].filter(Boolean).join('\n\n') || undefined,
    messages: [{ role: 'user', content }],
    schema: expand ? undefined : schema,
  })
  if (!expand) return schema ? parseStructuredReply(reply, schema) : extractAnswer(reply)
  const nodes = /^\s*(```\w*\s*)?\[\s*\]/.test(stripReasoning(reply)) ? [] : importNodes(findPlanInReply(reply).value)
  addNodes(nodes as JsonObject[])
  return nodes
}

function extractAnswer(reply: string): string {
  const answer = stripReasoning(reply)
  if (answer.trim() === '')
    throw new Error(`The reply ${answer === reply ? 'is empty' : 'ends after its reasoning'}, with no answer.`)
  return answer === reply ? reply : answer.trimStart()
}

function parseStructuredReply(reply: string, schema: JsonObject): Json {
  const value = extractJsonAnswer(reply)
  if (value === undefined) throw new Error(`The reply contains no JSON: ${stripReasoning(reply).trim().slice(0, 200)}`)
  const mismatch = findSchemaMismatch(schema, value)
  if (mismatch) throw new Error(`The reply does not match the schema. ${mismatch}`)
  return value
}
