import type { CallToolResult } from '@modelcontextprotocol/client'
import { parseJsonLossless } from '../../formats/shared/json-text.ts'
import { ToolError } from '../../runtime/tool.ts'

type ContentPart = CallToolResult['content'][number]

/**
 * Whether `message` is what the official SDKs send before they run a tool. The code -32602 alone does not prove it:
 * they also use it for an invalid output, after the tool has run.
 */
export function isRejectedCall(message: string): boolean {
  return /^(MCP error -32602: )*(Input validation error|Invalid arguments for tool |Unknown tool|Tool \S+ (not found|disabled)$)/.test(
    message,
  )
}

/**
 * Returns a result's `structuredContent`, or else its text, parsed if it is JSON. Throws a `ToolError` if `isError` is
 * set.
 */
export function toToolOutput({ content = [], structuredContent, isError }: CallToolResult): unknown {
  const texts = content.flatMap((part) => (part.type === 'text' ? part.text : []))
  const text = texts.join('\n')
  if (isError)
    throw new ToolError(text || JSON.stringify(structuredContent) || 'The tool failed with no error message.', {
      // The official servers report invalid params and unknown tools with these messages.
      permanent: /^(MCP error -32602|Input validation error)/.test(text),
      noEffect: isRejectedCall(text),
    })
  if (structuredContent !== undefined) return structuredContent
  const files = content.flatMap(toFileEntry)
  if (files.length) return { text, files }
  // Python servers send a list as one content part per item.
  const values = texts.map(tryParseJson)
  if (values.length === 0 || values.includes(undefined)) return text
  return values.length === 1 ? values[0] : values
}

function tryParseJson(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? parseJsonLossless(text) : undefined
  } catch {
    return undefined
  }
}

function toFileEntry(part: ContentPart): object | [] {
  switch (part.type) {
    case 'text':
      return []
    case 'resource_link':
      return { uri: part.uri, name: part.name, mimeType: part.mimeType }
    case 'resource': {
      const { resource } = part
      const body = 'text' in resource ? { text: resource.text } : { data: resource.blob }
      return { uri: resource.uri, mimeType: resource.mimeType, ...body }
    }
    default:
      return { mimeType: part.mimeType, data: part.data }
  }
}
