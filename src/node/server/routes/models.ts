import { Hono } from 'hono'
import { getOwn } from '../../../plan/values/json.ts'
import { defineTool, ToolError, type ToolDefinition } from '../../../runtime/tool.ts'
import { requestModelReply, listModels, type ModelCall } from '../../../models/client.ts'
import { getBaseUrl, type Connection } from '../../../models/settings.ts'
import { streamToolCall } from './stream-tool-call.ts'

/** Creates the routes that list the server's model `connections` and proxy the page's model calls. */
export function createModelRoutes(connections: Readonly<Record<string, Connection>>): Hono {
  const tools = new Map([['model', createModelProxyTool(connections)]])
  return new Hono()
    .get('/api/models', (context) => context.json(describeModels(connections)))
    .post('/api/model/call', (context) => streamToolCall(context, tools))
}

/** Returns `connections` without their API keys, for the page. */
function describeModels(connections: Readonly<Record<string, Connection>>): Record<string, Connection> {
  return Object.fromEntries(
    Object.entries(connections).map(([name, connection]) => [
      name,
      { provider: connection.provider, baseUrl: getBaseUrl(connection), model: connection.model },
    ]),
  )
}

/**
 * Returns a tool that proxies the page's model calls. For one of the server's `connections`, the page can override only
 * `model`.
 */
function createModelProxyTool(connections: Readonly<Record<string, Connection>>): ToolDefinition<ModelCall> {
  return defineTool<ModelCall>({
    run({ connection: { name, provider, baseUrl, apiKey, model }, chat }, { signal, stream, report }) {
      const baseConnection = name === undefined ? { provider, baseUrl, apiKey } : getOwn(connections, name)
      if (!baseConnection) throw new ToolError(`The dagscope server has no connection "${name}".`, { permanent: true })
      const connection = { ...baseConnection, model }
      return chat
        ? requestModelReply(connection, { ...chat, signal, onText: stream, report })
        : listModels(connection, signal)
    },
  })
}
