import {
  isList,
  isObject,
  jsonEquals,
  mapValues,
  getValueAtPath,
  type Json,
  type JsonObject,
  type JsonKey,
} from '../../plan/values/json.ts'
import { REFERENCE_PATTERN } from '../../plan/expressions/template.ts'
import { TYPE_SPECIFIC_FIELDS } from '../../plan/node-types/registry.ts'
import { toIdList, setAtPath } from './draft.ts'

const TEMPLATE_FIELDS = [
  'params',
  ...TYPE_SPECIFIC_FIELDS.flatMap(([field, { expression }]) => (expression?.syntax === 'template' ? [field] : [])),
  'fallback',
  'simulate',
  'for_each',
]
const TYPE_CONDITION_FIELDS = TYPE_SPECIFIC_FIELDS.flatMap(([field, { expression }]) =>
  expression?.syntax === 'condition' ? [{ field, itemField: expression.itemField }] : [],
)
const DEPENDENCY_FIELDS = ['depends_on', 'soft_depends_on'] as const

function mapStrings(value: Json, transform: (text: string) => string): Json {
  if (typeof value === 'string') return transform(value)
  if (isList(value)) return value.map((item) => mapStrings(item, transform))
  return isObject(value) ? mapValues(value, (field) => mapStrings(field, transform)) : value
}

export interface FieldRewriter {
  /** Rewrites a complete condition or path in the node's `field`. Returning undefined removes it. */
  expression(text: string, field: string): string | undefined
  /** Rewrites a complete `{{ … }}` reference in the node's `field`. */
  reference(text: string, field: string): string
  script?(source: string): string
  ids?(ids: string[]): string[]
  /** Rewrites a `node` that `simulate` adds as a sibling. `added` is the list that contains it. */
  addedNode?(node: JsonObject, added: readonly Json[]): JsonObject
}

/** Applies `rewrite` to the fields of `node` that reference other nodes, but not to its children. */
export function rewriteOwnFields(node: JsonObject, rewrite: FieldRewriter): JsonObject {
  let result = node
  const updateField = (path: JsonKey[], transform: (value: Json) => Json | undefined): void => {
    const value = getValueAtPath(result, path)
    const changed = value === undefined ? undefined : transform(value)
    if (!jsonEquals(changed, value)) result = setAtPath(result, path, changed)
  }
  const listItemPaths = (path: JsonKey[]): JsonKey[][] => {
    const items = getValueAtPath(node, path)
    return isList(items) ? items.map((_, index) => [...path, index]) : []
  }
  const typeConditionPaths = TYPE_CONDITION_FIELDS.flatMap(({ field, itemField }) =>
    itemField ? listItemPaths([field]).map((itemPath) => [...itemPath, itemField]) : [[field]],
  )
  for (const path of [['condition'], ['accept'], ['repeat', 'until'], ...typeConditionPaths])
    updateField(path, (text) => (typeof text === 'string' ? rewrite.expression(text, String(path.at(-1))) : text))
  for (const field of TEMPLATE_FIELDS)
    updateField([field], (value) =>
      field === 'for_each' && typeof value === 'string'
        ? (rewrite.expression(value, field) ?? [])
        : mapStrings(value, (text) =>
            text.replace(REFERENCE_PATTERN, (reference) => rewrite.reference(reference, field)),
          ),
    )
  const { script, ids, addedNode } = rewrite
  for (const parentPath of script ? [[], ['fallback']] : [])
    if (['type', 'tool'].some((key) => getValueAtPath(node, [...parentPath, key]) === 'code'))
      updateField([...parentPath, 'params', 'source'], (source) =>
        typeof source === 'string' ? script!(source) : source,
      )
  for (const field of ids ? DEPENDENCY_FIELDS : [])
    updateField([field], (dependencies) => {
      const rewritten = ids!(toIdList(dependencies))
      return jsonEquals(rewritten, toIdList(dependencies))
        ? dependencies
        : rewritten.length
          ? [...new Set(rewritten)]
          : undefined
    })
  for (const parentPath of addedNode ? [['simulate'], ...listItemPaths(['simulate', 'rounds'])] : [])
    for (const field of ['add_nodes', 'replan'])
      updateField([...parentPath, field], (added) =>
        isList(added) ? added.map((item) => (isObject(item) ? addedNode!(item, added) : item)) : added,
      )
  return result
}
