import { isList, isObject, type Json, type JsonObject } from '../../plan/values/json.ts'
import { toToolDefinitions, type Tools } from '../../runtime/tool.ts'
import { describeTools, type RemoteTool } from '../remote/remote-tools.ts'

/** The tools that a model may call. */
export type ToolCatalog = readonly RemoteTool[]

const MAX_DESCRIPTION_LENGTH = 400

export function createToolCatalog(tools: Tools, allowedNames?: readonly string[]): ToolCatalog {
  const availableTools = [...toToolDefinitions(tools)].filter(
    ([name, { unavailable }]) => name !== 'think' && !unavailable && (allowedNames?.includes(name) ?? true),
  )
  return describeTools(new Map(availableTools))
}

export function getParamFields({ params }: RemoteTool): {
  fields: [string, JsonObject][]
  required: readonly Json[]
  closed: boolean
} {
  const properties = isObject(params?.properties) ? params.properties : {}
  return {
    fields: Object.entries(properties).map(([name, schema]) => [name, isObject(schema) ? schema : {}]),
    required: isList(params?.required) ? params.required : [],
    closed: params?.additionalProperties === false,
  }
}

/** Formats each tool as one line, `name({ a: string, b?: number }): description`, which is shorter than its schema. */
export function formatToolCatalog(tools: ToolCatalog): string {
  const formatLine = ({ name, description = '', params }: RemoteTool): string =>
    `- ${name}(${params ? formatSignature(params, 0) : ''}): ${description.replace(/\s+/g, ' ').slice(0, MAX_DESCRIPTION_LENGTH)}`
  return tools.map(formatLine).join('\n')
}

function formatSignature(schema: Json | undefined, depth: number): string {
  if (!isObject(schema) || depth > 4) return 'any'
  const { type, items, properties, required, enum: choices, anyOf = schema.oneOf } = schema
  if (isList(choices)) return choices.map((choice) => JSON.stringify(choice)).join(' | ')
  if (isList(anyOf)) return anyOf.map((option) => formatSignature(option, depth + 1)).join(' | ')
  if (type === 'array') return `[${formatSignature(items, depth + 1)}]`
  if (!isObject(properties)) return isList(type) ? type.join(' | ') : String(type ?? 'any')
  const fields = Object.entries(properties).map(([name, field]) => {
    const note =
      depth === 0 && isObject(field) && typeof field.description === 'string'
        ? ` (${field.description.slice(0, 120)})`
        : ''
    return `${name}${isList(required) && required.includes(name) ? '' : '?'}: ${formatSignature(field, depth + 1)}${note}`
  })
  return `{ ${fields.join(', ')} }`
}

/**
 * Returns the JSON Schema of a call to each tool, between `leadingFields` and `trailingFields`. It constrains param
 * names and not their values, because any value may be a reference, and servers support different keywords.
 */
export function createCallSchemas(
  tools: ToolCatalog,
  leadingFields: JsonObject = {},
  trailingFields: JsonObject = {},
): JsonObject[] {
  return tools.map((tool) => {
    const { fields, required } = getParamFields(tool)
    const properties = Object.fromEntries(
      fields.map(([name, { type }]): [string, JsonObject] => [name, type === 'string' ? { type } : {}]),
    )
    const params: JsonObject = fields.length
      ? { type: 'object', properties, required, additionalProperties: false }
      : { type: 'object' }
    return {
      type: 'object',
      required: [...Object.keys(leadingFields), 'tool', 'params'],
      additionalProperties: false,
      properties: { ...leadingFields, tool: { type: 'string', enum: [tool.name] }, params, ...trailingFields },
    }
  })
}
