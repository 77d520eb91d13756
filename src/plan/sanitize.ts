import * as z from 'zod'
import {
  isList,
  isObject,
  getOwn,
  formatJsonPath,
  getValueAtPath,
  type Json,
  type JsonObject,
  type JsonKey,
} from './values/json.ts'
import { LIMITS } from './values/limits.ts'
import {
  createProblem,
  ROOT_LOCATION,
  extendLocation,
  type ProblemFix,
  type PlanLocation,
  type Problem,
} from './problem.ts'
import { describeIssue, describeUnknownField } from './schema-issues.ts'
import { nodeSchema, planSchema, type Plan, type PlanNode } from './schema.ts'
import { findClosestName } from './values/suggestions.ts'
import { createValueTypeMessage } from './messages/common-messages.ts'
import { createProblemMessage } from './messages/problem-messages.ts'

/**
 * Validates `draft` against the schema and returns it without its invalid fields. The remainder is well typed, so graph
 * problems can be found in the same pass.
 */
export function sanitizePlan(draft: Json, problems: Problem[]): Plan {
  if (!isObject(draft)) {
    problems.push(
      createProblem(
        'schema',
        createProblemMessage('schema.planType', { actual: createValueTypeMessage(draft) }),
        ROOT_LOCATION,
      ),
    )
    return { nodes: [] }
  }
  const { edges, ...draftWithoutEdges } = draft
  // `checkUnresolvedEdges` reports the edges that the importer could not resolve.
  const plan = removeInvalidFields(
    planSchema,
    isList(edges) && edges.length ? draftWithoutEdges : draft,
    ROOT_LOCATION,
    problems,
  )
  return { ...plan, nodes: sanitizeNodes(plan.nodes, ROOT_LOCATION, problems) }
}

/**
 * Returns one node per item of `nodes`, so indexes are preserved. `startIndex` is the index of the first item in the
 * plan.
 */
export function sanitizeNodes(
  nodes: Json | undefined,
  parent: PlanLocation,
  problems: Problem[],
  depth = 0,
  startIndex = 0,
): PlanNode[] {
  if (!isList(nodes)) return []
  if (depth > LIMITS.groupDepth) {
    problems.push(
      createProblem('too_large', createProblemMessage('schema.groupDepth', { limit: LIMITS.groupDepth }), parent),
    )
    return []
  }
  return nodes.map((draft, offset) => {
    const index = startIndex + offset
    const id = getDraftNodeId(draft, index)
    const location = getNodeLocation(parent, id, index)
    if (!isObject(draft)) {
      problems.push(
        createProblem(
          'schema',
          createProblemMessage('schema.nodeType', { actual: createValueTypeMessage(draft) }),
          location,
        ),
      )
      return { id, type: 'aggregate' }
    }
    const node = removeInvalidFields(nodeSchema, draft, location, problems)
    if (node.nodes) return { ...node, id, nodes: sanitizeNodes(node.nodes, location, problems, depth + 1) }
    return (node.id === id ? node : { ...node, id }) as PlanNode
  })
}

export function getDraftNodeId(draft: Json, index: number): string {
  return isObject(draft) && typeof draft.id === 'string' ? draft.id : `#${index + 1}`
}

export function getNodeLocation(parent: PlanLocation, id: string, index: number): PlanLocation {
  return { node: parent.node === null ? id : `${parent.node}/${id}`, path: [...parent.path, 'nodes', index] }
}

function removeInvalidFields(
  schema: z.ZodType,
  draft: JsonObject,
  location: PlanLocation,
  problems: Problem[],
): JsonObject {
  const { error } = schema.safeParse(draft)
  if (!error) return draft
  const invalidKeys = new Set<JsonKey | undefined>()
  for (const issue of error.issues) {
    const path = issue.path as JsonKey[]
    const fieldPaths = issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...path, key]) : [path]
    for (const fieldPath of fieldPaths) {
      const message =
        issue.code === 'unrecognized_keys'
          ? describeUnknownField(String(fieldPath.at(-1)), findClosestField(schema, fieldPath))
          : describeIssue(issue, formatJsonPath(path, '').slice(1), getValueAtPath(draft, path))
      problems.push(
        createProblem(
          'schema',
          message,
          extendLocation(location, ...fieldPath),
          suggestFixes(schema, draft, location, fieldPath, issue),
        ),
      )
      invalidKeys.add(fieldPath[0])
    }
  }
  return Object.fromEntries(Object.entries(draft).filter(([key]) => !invalidKeys.has(key)))
}

/** Returns likely corrections for the invalid field at `fieldPath`. */
function suggestFixes(
  schema: z.ZodType,
  draft: JsonObject,
  location: PlanLocation,
  fieldPath: JsonKey[],
  issue: z.core.$ZodIssue,
): ProblemFix[] {
  const path = [...location.path, ...fieldPath]
  const actual = getValueAtPath(draft, fieldPath)
  const createSetValueFix = (value: string): ProblemFix => ({ kind: 'set_value', path, value })
  if (issue.code === 'unrecognized_keys') {
    const name = findClosestField(schema, fieldPath)
    const isUnused = name !== undefined && getValueAtPath(draft, fieldPath.with(-1, name)) === undefined
    return [...(isUnused ? [{ kind: 'rename_field', path, name } as const] : []), { kind: 'remove_field', path }]
  }
  if (typeof actual === 'object') return []
  if (issue.code === 'invalid_value' && issue.values.length > 1)
    return [findClosestName(String(actual), issue.values.map(String)) ?? []].flat().map(createSetValueFix)
  const field = Number(actual) > 0 ? findSubschema(schema, fieldPath) : undefined
  const acceptsValue = (value: string): boolean => field?.safeParse(value).success === true
  return acceptsValue(`${actual}s`) && !acceptsValue(`${actual}`)
    ? [createSetValueFix(`${actual}s`), createSetValueFix(`${actual}ms`)]
    : []
}

/** Returns the field of `schema` that the unknown field at `fieldPath` may be a misspelling of. */
function findClosestField(schema: z.ZodType, fieldPath: readonly JsonKey[]): string | undefined {
  const parentSchema = findSubschema(schema, fieldPath.slice(0, -1))
  return findClosestName(
    String(fieldPath.at(-1)),
    parentSchema instanceof z.ZodObject ? Object.keys(parentSchema.shape) : [],
  )
}

function findSubschema(schema: unknown, path: readonly JsonKey[]): z.ZodType | undefined {
  const [key, ...remainingPath] = path
  if (schema instanceof z.ZodOptional) return findSubschema(schema.unwrap(), path)
  if (key === undefined) return schema as z.ZodType | undefined
  if (schema instanceof z.ZodUnion) return schema.options.map((option) => findSubschema(option, path)).find(Boolean)
  if (schema instanceof z.ZodArray) return findSubschema(schema.element, remainingPath)
  if (schema instanceof z.ZodRecord) return findSubschema(schema.valueType, remainingPath)
  return schema instanceof z.ZodObject ? findSubschema(getOwn(schema.shape, String(key)), remainingPath) : undefined
}
