import type { RunNode } from '../../core/log/run-node.ts'
import type { RunState } from '../../core/log/run-state.ts'
import { getCallParams } from '../../core/log/node-values.ts'
import { roundMs } from '../../plan/values/duration.ts'
import { isList, getOwn, type Json, type JsonObject } from '../../plan/values/json.ts'
import { getCausalIndex } from '../causality/causal-index.ts'
import { haveSameReadHeaders, EMBEDDED_HEADERS_PATTERN, ResponseHeaders } from './response-headers.ts'

export type ChangeKind = 'presence' | 'definition' | 'status' | 'params' | 'output' | 'error' | 'attempts'

interface DiffRow {
  id: string
  a: RunNode | null
  b: RunNode | null
  changed: ChangeKind[]
  /** The duration in `b` minus the duration in `a`, or null unless the node executed and ended in both. */
  deltaMs: number | null
}

export interface RunDiff {
  /** One row for every node of `a`, then one for each node that only `b` has. */
  rows: DiffRow[]
  /** The first row in which the runs behave differently. Timing and edits that had no effect are ignored. */
  first: DiffRow | null
  inputChanged: boolean
}

type EqualityFunction = (a: Json | undefined, b: Json | undefined) => boolean

export function diffRuns(a: RunState, b: RunState): RunDiff {
  const isEqual = createComparator(new ResponseHeaders(a), new ResponseHeaders(b))
  const rows = [
    ...a.nodes.map((node) => createDiffRow(node.id, node, b.findNode(node.id) ?? null, isEqual)),
    ...b.nodes.filter(({ id }) => !a.findNode(id)).map((node) => createDiffRow(node.id, null, node, isEqual)),
  ]
  return { rows, first: findFirstDivergence(rows, { a, b }), inputChanged: !isEqual(a.header.input, b.header.input) }
}

/**
 * Returns a memoized deep equality function, since many nodes may share one large value. It ignores the response
 * headers that neither plan reads, because `Date` and request ids differ in every run.
 */
function createComparator(headersA: ResponseHeaders, headersB: ResponseHeaders): EqualityFunction {
  const hasResponses = !headersA.isEmpty && !headersB.isEmpty
  const isSameHeaders = (a: string, b: string): boolean => haveSameReadHeaders(headersA, a, headersB, b)
  const isSameText = (a: string, b: string): boolean => {
    const [partsA, partsB] = [a.split(EMBEDDED_HEADERS_PATTERN), b.split(EMBEDDED_HEADERS_PATTERN)]
    return (
      partsA.length === partsB.length &&
      partsA.every((part, index) => part === partsB[index] || isSameHeaders(part, partsB[index]!))
    )
  }
  const isSameField = (key: string, a: Json | undefined, b: Json | undefined): boolean =>
    isEqual(a, b) || (hasResponses && key === 'headers' && isSameHeaders(JSON.stringify(a), JSON.stringify(b)))
  const resultCache = new Map<object, { other: object; equal: boolean }>()
  const isEqual: EqualityFunction = (a, b) => {
    if (hasResponses && a !== b && typeof a === 'string' && typeof b === 'string') return isSameText(a, b)
    if (a === b || !a || !b || typeof a !== 'object' || typeof b !== 'object') return a === b
    const cached = resultCache.get(a)
    if (cached?.other === b) return cached.equal
    const keys = Object.keys(a)
    const equal =
      isList(a) === isList(b) &&
      keys.length === Object.keys(b).length &&
      keys.every((key) => isSameField(key, (a as JsonObject)[key], getOwn(b as JsonObject, key)))
    resultCache.set(a, { other: b, equal })
    return equal
  }
  return isEqual
}

function createDiffRow(id: string, a: RunNode | null, b: RunNode | null, isEqual: EqualityFunction): DiffRow {
  if (!a || !b) return { id, a, b, changed: ['presence'], deltaMs: null }
  const [paramsA, paramsB] = [getCallParams(a), getCallParams(b)]
  // The children of an expanded group have their own rows.
  const getDefinition = ({ spec }: RunNode): Json =>
    (a.scopes && b.scopes ? { ...spec.source, nodes: null } : spec.source) as Json
  const changed: ChangeKind[] = []
  if (!isEqual(getDefinition(a), getDefinition(b))) changed.push('definition')
  if (a.status !== b.status || a.reason !== b.reason) changed.push('status')
  if (paramsA !== null && paramsB !== null && !isEqual(paramsA, paramsB)) changed.push('params')
  if (!isEqual(a.output, b.output)) changed.push('output')
  if (a.error !== b.error) changed.push('error')
  // A reused node made no attempts, and the attempt count of a cancelled node depends on timing.
  const bothCancelled = a.status === 'cancelled' && b.status === 'cancelled'
  if (a.attempts !== b.attempts && !a.reused && !b.reused && !bothCancelled) changed.push('attempts')
  const [durationA, durationB] = [getDurationMs(a), getDurationMs(b)]
  return {
    id,
    a,
    b,
    changed,
    deltaMs: durationA === null || durationB === null ? null : roundMs(durationB - durationA),
  }
}

function getDurationMs({ startedAt, endedAt, reused, pinned }: RunNode): number | null {
  return reused || pinned || startedAt === null || endedAt === null ? null : endedAt - startedAt
}

/**
 * Returns the row whose difference appears first in either log. It is a root cause, because an effect follows its cause
 * in both logs.
 */
function findFirstDivergence(rows: readonly DiffRow[], runs: Record<'a' | 'b', RunState>): DiffRow | null {
  const divergentRows = rows.filter(({ changed }) => changed.some((change) => change !== 'definition'))
  let first = { row: divergentRows[0] ?? null, t: Infinity, seq: Infinity }
  for (const side of ['a', 'b'] as const) {
    const causes = getCausalIndex(runs[side])
    for (const row of divergentRows) {
      const node = row[side]
      if (!node) continue
      const atStart = row.changed.includes('presence') || row.changed.includes('params')
      const event = runs[side].events[(atStart ? causes.getFirstSeq(node) : causes.getSettledSeq(node)) - 1]
      if (event && (event.t < first.t || (event.t === first.t && event.seq < first.seq)))
        first = { row, t: event.t, seq: event.seq }
    }
  }
  return first.row
}
