import type { Tool } from '@modelcontextprotocol/client'
import { isObject, type JsonObject } from '../../plan/values/json.ts'
import type { RemoteTool } from '../remote/remote-tools.ts'

/** The descriptor of an MCP tool, for plans and planners. */
export interface McpTool extends RemoteTool {
  mcp: NonNullable<RemoteTool['mcp']>
}

/** Returns `name` with only characters that are valid in an unquoted YAML string and in a node id. */
export function sanitizeName(name: string): string {
  return name.replace(/[^\p{L}\p{N}_-]+/gu, '_')
}

/**
 * Prefixes each tool's name with `server`, so that no server can override another's tool or a built-in tool, and a name
 * resolves identically regardless of which other servers are connected.
 */
export function createToolDescriptors(server: string, tools: readonly Tool[]): McpTool[] {
  const usedNames = new Set<string>()
  // A tool that requires task execution does not support a plain `tools/call` request.
  const callable = tools.filter(({ execution }) => execution?.taskSupport !== 'required')
  return callable.map(({ name: originalName, title, description, inputSchema, outputSchema, annotations = {} }) => {
    const baseName = `${sanitizeName(server)}__${sanitizeName(originalName)}`
    let name = baseName
    for (let suffix = 2; usedNames.has(name); suffix++) name = `${baseName}_${suffix}`
    usedNames.add(name)
    const readOnly = annotations.readOnlyHint === true
    const fields = isObject(outputSchema?.properties) ? Object.keys(outputSchema.properties) : []
    const outputNote = fields.length ? ` Gives { ${fields.join(', ')} }.` : ''
    return {
      name,
      description: `${(description ?? title ?? '').trim()}${outputNote}`.trim(),
      idempotent: readOnly || annotations.idempotentHint === true,
      params: inputSchema as JsonObject,
      mcp: { server, tool: originalName, readOnly },
    }
  })
}
