import type { NodeEvent } from '../../core/log/events.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import type { RunState } from '../../core/log/run-state.ts'
import { toPlanId } from '../../plan/ids.ts'
import { isList, isObject, mapValues, formatJsonPath, type Json } from '../../plan/values/json.ts'
import type { Simulate } from '../../plan/schema.ts'
import { fitLatency, type LatencySample } from './latency-fit.ts'

interface Attempt extends LatencySample {
  node: RunNode
  output: Json
  result: 'succeeded' | 'failed' | 'aborted'
}

/**
 * Returns, by plan id, the `simulate` fields that reproduce each call's behavior in `runs`. Simulated runs are ignored.
 */
export function simulateFromRuns(runs: RunState[]): Map<string, Simulate> {
  const byId = new Map<string, Attempt[]>()
  const oldestFirst = runs
    .filter(({ header }) => header.mode === 'real')
    .toSorted((a, b) => Date.parse(a.header.started) - Date.parse(b.header.started))
  for (const attempt of oldestFirst.flatMap(listAttempts)) {
    const id = toPlanId(attempt.node.id)
    if (byId.get(id)?.push(attempt) === undefined) byId.set(id, [attempt])
  }
  return new Map([...byId].map(([id, attempts]) => [id, fitSimulateFields(attempts)]))
}

function listAttempts(state: RunState): Attempt[] {
  const attempts: Attempt[] = []
  const starts = new Map<string, NodeEvent>()
  const simulated = new Set(state.header.fork?.simulated)
  for (const event of state.events) {
    if (event.type === 'attempt_started' && !simulated.has(event.node)) starts.set(event.node, event)
    const result = event.node === undefined ? null : classifyResult(event)
    const start = result && starts.get(event.node!)
    if (!result || !start) continue
    starts.delete(start.node)
    // A run file from a released version may stop its clock during a pause while calls are in flight. Such a duration
    // is only a lower bound.
    const pause = state.pauses.list.findLast(({ seq }) => seq < event.seq)
    const isTruncated = pause !== undefined && pause.seq > start.seq && pause.from === (pause.to ?? event.t)
    const censored = result === 'aborted' || isTruncated
    const output = 'output' in event ? (event.output ?? null) : null
    attempts.push({ node: state.findNode(start.node)!, output, result, ms: event.t - start.t, censored })
  }
  return attempts
}

/**
 * Returns the result of the attempt that `event` ends, or null. A timeout counts as aborted, not failed, because the
 * fitted latency reproduces it.
 */
function classifyResult(event: NodeEvent): Attempt['result'] | null {
  if (event.type === 'attempt_failed') return event.reason === 'timeout' ? 'aborted' : 'failed'
  if (event.type === 'node_held') return event.at === 'result' ? 'succeeded' : null
  if (event.type === 'node_settled') return event.status === 'done' && !event.reason ? 'succeeded' : 'aborted'
  return event.type === 'attempt_cut_off' ? 'aborted' : null
}

function fitSimulateFields(attempts: readonly Attempt[]): Simulate {
  const script: Simulate = { latency: fitLatency(attempts, attempts.at(-1)!.node.spec.estimate) }
  const finished = attempts.filter(({ result }) => result !== 'aborted')
  const failureCount = finished.filter(({ result }) => result === 'failed').length
  if (finished.length) script.fail_rate = Number((failureCount / finished.length).toPrecision(4))
  const latest = finished.findLast(({ result }) => result === 'succeeded')
  if (latest)
    script.output = escapeTemplates(latest.output, `{{ ${formatJsonPath([latest.node.spec.id, 'note'], '$.meta')} }}`)
  return script
}

/**
 * Templates have no escape syntax, so this inserts `emptyReference` (a running node's own `note`, which is always
 * empty) between the braces of each `{{ $`. Resolving the template then reproduces `value` exactly.
 */
function escapeTemplates(value: Json, emptyReference: string): Json {
  if (typeof value === 'string') return value.replace(/\{(?=\{\s*\$)/g, () => `{${emptyReference}`)
  if (isList(value)) return value.map((item) => escapeTemplates(item, emptyReference))
  return isObject(value) ? mapValues(value, (field) => escapeTemplates(field, emptyReference)) : value
}
