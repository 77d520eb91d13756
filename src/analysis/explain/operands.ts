import type { RunHistory } from '../../core/log/history.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import type { Scope } from '../../core/log/scope.ts'
import { evaluatesTrue, parseCondition, listTestPaths, type Condition } from '../../plan/expressions/condition.ts'
import type { Json, JsonKey } from '../../plan/values/json.ts'
import { parsePath, readPath, type ParsedPath } from '../../plan/expressions/path.ts'
import type { Template } from '../../plan/expressions/template.ts'
import { HistoricalReader } from './historical-reader.ts'

export interface ParamSource {
  /** The key path of the reference within the params. */
  at: JsonKey[]
  path: string
  /** The node or variable that supplies the value. Null for a race with no winner. */
  from: RunNode | 'input' | 'item' | 'index' | 'previous' | null
  /** The referenced value, or null if it is not available yet. */
  value: Json
}

/** Evaluates `text`, a path or a condition, in `scope` as of the event `seq`. */
export function evaluateAt(
  history: RunHistory,
  scope: Scope,
  text: string,
  seq: number,
): { value: Json } | { error: string } {
  const reader = new HistoricalReader(history, scope, seq)
  const expression = text.trim()
  if (!expression) return { error: 'Write a path or a condition, such as $.input.' }
  try {
    const path = tryParsePath(expression)
    return { value: path ? readPath(path, reader) : evaluatesTrue(parseCondition(expression), reader) }
  } catch (error) {
    return { error: (error as Error).message }
  }
}

function tryParsePath(text: string): ParsedPath | null {
  try {
    return parsePath(text)
  } catch {
    return null
  }
}

/**
 * Returns each distinct path in `condition` with its value at `seq`. The value is undefined if it is missing or not
 * available yet.
 */
export function listOperands(
  history: RunHistory,
  node: RunNode,
  condition: Condition,
  seq: number,
): { path: string; value: Json | undefined }[] {
  const { work, accept, id } = node.spec
  const isUntil = work.kind === 'repeat' && work.until === condition
  const rounds = isUntil ? history.listChildrenAt(node, seq) : []
  const lastSettledRound = rounds.findLast((round) => history.getNodeStateAt(round, seq).settled)
  const reader = new HistoricalReader(history, lastSettledRound?.scope ?? node.scope, seq)
  const { status, reason } = history.getNodeStateAt(node, seq)
  // The log does not store an output that `accept` rejected.
  const isOwnOutputMissing = condition === accept && (status !== 'done' || reason === 'fallback')
  const paths = new Map(listTestPaths(condition.test).map((path) => [path.text, path]))
  return [...paths.values()].map((path) => ({
    path: path.text,
    value: isOwnOutputMissing && path.name === id ? undefined : reader.tryReadPath(path),
  }))
}

/** Returns each reference in the params of `node`, with its source and its value at `seq`. */
export function listParamSources(history: RunHistory, node: RunNode, seq: number): ParamSource[] {
  const reader = new HistoricalReader(history, node.scope, seq)
  return listTemplateReferences(node.spec.params, []).map(({ at: keyPath, path }) => ({
    at: keyPath,
    path: path.text,
    from:
      node.scope.getVariable(path.name) === undefined
        ? reader.findSourceNode(path)
        : (path.name as ParamSource['from']),
    value: reader.tryReadPath(path) ?? null,
  }))
}

function listTemplateReferences(template: Template, keyPath: JsonKey[]): { at: JsonKey[]; path: ParsedPath }[] {
  switch (template.kind) {
    case 'literal':
      return []
    case 'reference':
      return [{ at: keyPath, path: template.path }]
    case 'text':
      return template.parts.flatMap((path) => (typeof path === 'string' ? [] : { at: keyPath, path }))
    case 'list':
      return template.items.flatMap((item, index) => listTemplateReferences(item, [...keyPath, index]))
    case 'object':
      return template.fields.flatMap(([key, field]) => listTemplateReferences(field, [...keyPath, key]))
  }
}
