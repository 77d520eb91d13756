import type { JsonObject } from '../../plan/values/json.ts'
import type { LocalServer } from '../../runtime/remote/local-server.ts'
import { callRemoteTool } from '../../runtime/remote/remote-call.ts'
import type { ToolContext, ToolDefinition, Tools } from '../../runtime/tool.ts'

export interface RemoteTool {
  name: string
  description: string | undefined
  idempotent: boolean
  /** The JSON Schema of its params, if it has one. */
  params?: JsonObject | undefined
  /** Set for an MCP tool: the server's name, the tool's name on that server, and its `readOnlyHint`. */
  mcp?: { server: string; tool: string; readOnly: boolean } | undefined
}

export interface ServerConnection extends LocalServer {
  tools: RemoteTool[]
}

export function describeTools(tools: ReadonlyMap<string, ToolDefinition>): RemoteTool[] {
  return [...tools].map(([name, tool]) => ({
    name,
    description: tool.description,
    idempotent: tool.idempotent === true,
    params: toJsonSchema(tool.params),
    mcp: (tool as Partial<RemoteTool>).mcp,
  }))
}

function toJsonSchema(params: ToolDefinition['params']): JsonObject | undefined {
  if (!params || !('~standard' in params)) return params
  const { jsonSchema } = params['~standard'] as { jsonSchema?: { input(options: { target: string }): JsonObject } }
  try {
    return jsonSchema?.input({ target: 'draft-2020-12' })
  } catch {
    // Standard Schema throws for types that JSON Schema cannot express, such as a date. The tool remains callable.
    return undefined
  }
}

/**
 * Creates definitions that delegate to `call`. Their schemas are only for planners: the remote side validates params.
 */
export function createRemoteTools<Descriptor extends RemoteTool>(
  tools: readonly Descriptor[],
  call: (tool: Descriptor, params: JsonObject, context: ToolContext) => Promise<unknown>,
): Record<string, ToolDefinition> {
  const createEntry = (tool: Descriptor): [string, ToolDefinition] => {
    const { name, params: schema, ...metadata } = tool
    const passthroughSchema = { validate: (value: unknown) => ({ value }), jsonSchema: { input: () => schema } }
    const params = schema && { '~standard': passthroughSchema }
    return [name, { ...metadata, params, run: (callParams, context) => call(tool, callParams, context) }]
  }
  return Object.fromEntries(tools.map(createEntry))
}

/** Creates proxies through which the page calls the `--tools` of the local server. */
export function createProxyTools(server: ServerConnection): Tools {
  return createRemoteTools(server.tools, ({ name }, params, context) => callRemoteTool(server, name, params, context))
}
