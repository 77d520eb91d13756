import type { Json } from '../plan/values/json.ts'
import { ToolError, type ToolContext } from '../runtime/tool.ts'
import { callRemoteTool } from '../runtime/remote/remote-call.ts'
import { parseHttpUrl } from '../security/http/network.ts'
import type { ChatRequest, ModelReply } from './chat.ts'
import { toModelError, isPossibleSchemaRejection } from './errors.ts'
import { findProviderByUrl, PROVIDERS } from './providers.ts'
import { getBaseUrl, resolveConnection, type Connection, type ModelSettings } from './settings.ts'
import { ANTHROPIC_HEADERS, fetchModel, streamReply, type ModelEndpoint } from './stream.ts'
import type { Message } from '../plan/messages/message.ts'
import { createModelMessage } from './model-messages.ts'

/** A request from the page to the local server: a chat completion, or the model list if `chat` is absent. */
export interface ModelCall {
  connection: Connection & { name?: string | undefined }
  chat?: Pick<ChatRequest, 'system' | 'messages' | 'schema' | 'maxLength'>
}

/** The schemas that a model has rejected, so that each causes at most one failed request. */
const rejectedSchemas = new Set<string>()

/** Returns the model's complete reply. Throws if the reply was truncated or refused. */
export async function requestCompletion(settings: ModelSettings, chat: ChatRequest): Promise<string> {
  const { text, error: replyError } = await requestModelReply(settings, chat)
  if (replyError) throw new ToolError(replyError.reason, { permanent: replyError.kind === 'refused' })
  return text
}

/** Returns the model's reply, which may be incomplete. Throws if the request fails. */
export async function requestModelReply(settings: ModelSettings, chat: ChatRequest): Promise<ModelReply> {
  const { connection, missing } = resolveConnection(settings, chat.model)
  if (missing)
    throw new ToolError(
      createModelMessage('model.providerNotConfigured', { model: chat.model!, provider: PROVIDERS[missing].label }),
      {
        permanent: true,
      },
    )
  const { system, messages, schema, maxLength } = chat
  if (connection.via) return proxyModelCall(connection, { system, messages, schema, maxLength }, chat)
  const endpoint = resolveEndpoint(connection)
  return runWithErrorMapping(endpoint, chat.signal, async () => {
    const schemaKey = JSON.stringify([endpoint.url, endpoint.model, schema])
    // Providers accept only a schema whose root type is `object`.
    if (schema?.type === 'object' && !rejectedSchemas.has(schemaKey))
      try {
        return await streamReply(endpoint, chat)
      } catch (error) {
        if (!isPossibleSchemaRejection(error)) throw error
      }
    const reply = await streamReply(endpoint, { ...chat, schema: undefined })
    if (schema) rejectedSchemas.add(schemaKey)
    return reply
  })
}

/** Returns the ids of a server's models, or an empty list if the request fails. */
export async function listModels(connection: Connection, signal: AbortSignal): Promise<string[]> {
  if (connection.via) return proxyModelCall(connection, undefined, { signal })
  const { url, anthropic, apiKey = '' } = resolveEndpoint(connection)
  const headers = anthropic
    ? { ...ANTHROPIC_HEADERS, 'anthropic-version': '2023-06-01', 'x-api-key': apiKey }
    : { ...(apiKey && { authorization: `Bearer ${apiKey}` }) }
  try {
    const modelsUrl = `${url.href.replace(/\/$/, '')}/models${anthropic ? '?limit=1000' : ''}`
    const { data } = (await (await fetchModel(url, modelsUrl, { headers, signal })).json()) as {
      data: { id: string }[]
    }
    return data.map(({ id }) => String(id))
  } catch {
    return []
  }
}

function resolveEndpoint(connection: Connection): ModelEndpoint {
  const url = parseHttpUrl(getBaseUrl(connection).replace(/\/((chat\/completions|messages)\/?)?$/, ''))
  const apiKey = connection.apiKey?.trim() || undefined
  const throwConfigError = (message: Message): never => {
    throw new ToolError(message, { permanent: true })
  }
  if (!url) return throwConfigError(createModelMessage('model.invalidUrl'))
  if (apiKey && !/^[ -~]+$/.test(apiKey)) throwConfigError(createModelMessage('model.invalidKey'))
  const hostedProvider = findProviderByUrl(url.href)
  if (hostedProvider && !connection.model)
    throwConfigError(createModelMessage('model.nameRequired', { provider: PROVIDERS[hostedProvider].label }))
  return {
    url,
    anthropic: (connection.provider ?? hostedProvider) === 'anthropic',
    model: connection.model ?? 'default',
    apiKey,
  }
}

async function runWithErrorMapping<T>(
  { url, apiKey }: ModelEndpoint,
  signal: ChatRequest['signal'],
  operation: () => Promise<T>,
): Promise<T> {
  try {
    return await operation()
  } catch (error) {
    signal?.throwIfAborted()
    const failure = toModelError(error, url)
    // Some servers include the rejected API key in the error message.
    throw new ToolError(
      apiKey && failure.message.includes(apiKey) ? failure.message.replaceAll(apiKey, '[key]') : failure.toMessage(),
      failure,
    )
  }
}

async function proxyModelCall<T>(
  { via, ...connection }: Connection,
  chat: ModelCall['chat'],
  { signal, onText, report }: Partial<ChatRequest>,
): Promise<T> {
  const { api, token, name } = via!
  const call: ModelCall = { connection: { ...connection, name }, chat }
  const context = { signal, stream: onText ?? (() => {}), report: report ?? (() => {}) } as ToolContext
  try {
    return (await callRemoteTool({ api: `${api}model/`, token }, 'model', call as unknown as Json, context)) as T
  } finally {
    signal?.throwIfAborted()
  }
}
