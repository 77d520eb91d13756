import type { CallRequest } from '../../core/scheduler/messages.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import { getCallParams } from '../../core/log/node-values.ts'
import {
  getChild,
  isList,
  isObject,
  jsonEquals,
  formatJsonPath,
  type Json,
  type JsonKey,
} from '../../plan/values/json.ts'
import { truncateText } from '../../plan/expressions/errors.ts'
import { fillTemplate } from '../../plan/expressions/template.ts'

const MAX_PREVIEW_LENGTH = 80

/**
 * Thrown when a call does not match the recorded run. It aborts the whole run, so that no retry or fallback can mask
 * it.
 */
export class RecordingError extends Error {
  override readonly name = 'RecordingError'

  constructor(
    readonly node: string,
    detail: string,
  ) {
    super(`"${node}" ${detail}. If the change is intended, record the run again.`)
  }
}

/** Throws a `RecordingError` unless the call's `tool` and `params` equal those recorded for `node`. */
export function assertCallMatchesRecording({ kind, tool, params }: CallRequest, node: RunNode): void {
  const { spec, scope, id } = node
  const fallback = kind === 'fallback' && node.gaveUp && spec.fallback?.tool ? spec.fallback : undefined
  const recorded = fallback ? fillTemplate(fallback.params, scope) : kind === 'fallback' ? null : getCallParams(node)
  if (recorded === null) return
  const recordedTool = fallback?.tool ?? (spec.work.kind === 'call' ? spec.work.tool : spec.work.kind)
  if (tool !== recordedTool)
    throw new RecordingError(id, `calls "${tool}", but in the recording it called "${recordedTool}"`)
  if (!jsonEquals(params, recorded))
    throw new RecordingError(
      id,
      `calls "${tool}" with different params: ${describeFirstDifference(params, recorded, [])}`,
    )
}

function describeFirstDifference(actual: Json | undefined, expected: Json | undefined, path: JsonKey[]): string {
  const keys: JsonKey[] =
    isList(actual) && isList(expected)
      ? [...(actual.length > expected.length ? actual : expected).keys()]
      : isObject(actual) && isObject(expected)
        ? Object.keys({ ...actual, ...expected })
        : []
  const key = keys.find((candidate) => !jsonEquals(getChild(actual, candidate), getChild(expected, candidate)))
  if (key !== undefined) return describeFirstDifference(getChild(actual, key), getChild(expected, key), [...path, key])
  // Long strings are shown from just before their first difference.
  const from =
    typeof actual === 'string' && typeof expected === 'string'
      ? Math.max(0, getCommonPrefixLength(actual, expected) - 30)
      : 0
  const formatValue = (value: Json | undefined): string =>
    value === undefined
      ? 'missing'
      : truncateText(JSON.stringify(from ? `…${(value as string).slice(from)}` : value), MAX_PREVIEW_LENGTH)
  return `${formatJsonPath(path, 'params')} is ${formatValue(actual)}, but in the recording it was ${formatValue(expected)}`
}

function getCommonPrefixLength(a: string, b: string): number {
  let length = 0
  while (length < a.length && a[length] === b[length]) length++
  return length
}
