import type { Graph } from './graph.ts'
import { getDescriptor } from './node-types/registry.ts'
import { STRING_SCHEMA } from './values/json-schemas.ts'
import { isList, isObject, getOwn, type Json, type JsonObject } from './values/json.ts'
import { MULTI_SELECTOR, type PathStep } from './expressions/path.ts'
import { createProblem, type Problem } from './problem.ts'
import type { NodeReference, NodeSpec } from './spec.ts'
import { findClosestName, createSuggestion, truncateList } from './values/suggestions.ts'
import type { Message } from './messages/message.ts'
import { joinMessages, createTypeMessage } from './messages/common-messages.ts'
import { createProblemMessage } from './messages/problem-messages.ts'

const META_SCHEMA: JsonObject = {
  type: 'object',
  properties: { status: STRING_SCHEMA, reason: STRING_SCHEMA, error: STRING_SCHEMA, note: STRING_SCHEMA },
}

/** Returns the JSON Schema of a node's own result, or undefined if it is not statically known. */
export function getOutputSchema({ work, source }: NodeSpec): Json | undefined {
  if (work.kind === 'for_each') return { type: 'array', items: getValueSchema(work.body.vertices[0]!.spec!) ?? {} }
  if (work.kind === 'repeat') return getValueSchema(work.body.vertices[0]!.spec!)
  return getDescriptor(source).getOutputSchema?.(source)
}

/** Returns undefined if `spec` has a fallback, which can return any value. */
function getValueSchema(spec: NodeSpec): Json | undefined {
  return spec.fallback ? undefined : getOutputSchema(spec)
}

export function getChildSchema(schema: Json | undefined, step: PathStep): Json | undefined {
  if (!isObject(schema)) return undefined
  if (typeof step !== 'string') return schema.items
  return isObject(schema.properties) ? getOwn(schema.properties, step) : undefined
}

/** Reports the `references` whose path does not exist in a known output schema. */
export function checkReferenceSchemas(graph: Graph, references: readonly NodeReference[], problems: Problem[]): void {
  for (const { path, location } of references) {
    const target = path && graph.find(path.name)
    if (!target) continue
    const mismatch = describePathMismatch(
      path.meta ? META_SCHEMA : target.spec ? getValueSchema(target.spec) : undefined,
      path.steps,
    )
    if (mismatch)
      problems.push(
        createProblem(
          'bad_expression',
          createProblemMessage('reference.neverReadable', { path: path.text, reason: mismatch }),
          location,
        ),
      )
  }
}

function describePathMismatch(schema: Json | undefined, steps: readonly PathStep[]): Message | undefined {
  for (const step of steps) {
    if (!isObject(schema) || step === MULTI_SELECTOR) return undefined
    const types = (isList(schema.type) ? schema.type : [schema.type]).filter((type) => typeof type === 'string')
    if (types.length && !types.includes(typeof step === 'string' ? 'object' : 'array')) {
      const message = createProblemMessage('reference.wrongType', {
        type: createTypeMessage(types[0]!),
        step: JSON.stringify(step),
      })
      return schema === STRING_SCHEMA
        ? joinMessages('text.sentences', [message, createProblemMessage('reference.thinkSchemaHint')])
        : message
    }
    const next = getChildSchema(schema, step)
    const allowsOtherFields =
      schema.additionalProperties || schema.patternProperties || schema.allOf || schema.anyOf || schema.oneOf
    if (next === undefined && typeof step === 'string' && isObject(schema.properties) && !allowsOtherFields) {
      const fieldNames = Object.keys(schema.properties)
      const suggestion = createSuggestion(findClosestName(step, fieldNames))
      return createProblemMessage('reference.unknownField', { fields: truncateList(fieldNames), suggestion })
    }
    schema = next
  }
  return undefined
}
