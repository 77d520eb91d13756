import { addTokens, NO_TOKENS } from '../../core/log/tokens.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import { roundMs } from '../../plan/values/duration.ts'
import { isList, isObject, type Json } from '../../plan/values/json.ts'
import { getDescriptor } from '../../plan/node-types/registry.ts'
import { isLoop } from '../../plan/spec.ts'
import type { Attempt } from '../../core/log/attempts.ts'
import { DAGSCOPE_ATTRIBUTES } from './attribute-names.ts'

/** Attributes whose value is undefined are omitted from the span. */
export type SpanAttributes = Record<string, string | number | boolean | undefined>

/**
 * Unless `includeContent` is set, returns only the first clause of `error`, because the remainder often quotes an
 * output, a reply or a prompt.
 */
export function redactErrorText(error: string, includeContent: boolean): string {
  return includeContent ? error : error.replace(/(?:[:.] |[：。，]|\r?\n|(?<=^.{120}))[^]+/u, ' …')
}

export function buildNodeAttributes(node: RunNode, includeContent: boolean): SpanAttributes {
  const { spec, scope, race, status, reason, error, attempts } = node
  const { work, source, condition } = spec
  return {
    [DAGSCOPE_ATTRIBUTES.kind]: 'node',
    [DAGSCOPE_ATTRIBUTES.node]: node.id,
    [DAGSCOPE_ATTRIBUTES.label]: source.name,
    [DAGSCOPE_ATTRIBUTES.type]: isLoop(spec) ? work.kind : getDescriptor(source).name,
    [DAGSCOPE_ATTRIBUTES.index]: scope.index ?? undefined,
    [DAGSCOPE_ATTRIBUTES.tool]: work.kind === 'call' ? work.tool : undefined,
    [DAGSCOPE_ATTRIBUTES.status]: status,
    [DAGSCOPE_ATTRIBUTES.reason]: (node.settled && reason) || undefined,
    [DAGSCOPE_ATTRIBUTES.cause]: node.cause ?? undefined,
    // A failed node's error is reported in its span's status instead.
    [DAGSCOPE_ATTRIBUTES.error]: error && status !== 'failed' ? redactErrorText(error, includeContent) : undefined,
    [DAGSCOPE_ATTRIBUTES.retries]: attempts > 0 ? attempts - 1 : undefined,
    [DAGSCOPE_ATTRIBUTES.condition]: condition?.text,
    [DAGSCOPE_ATTRIBUTES.conditionResult]: condition ? getConditionResult(node) : undefined,
    [DAGSCOPE_ATTRIBUTES.fallback]: spec.fallback ? node.gaveUp || reason === 'fallback' : undefined,
    [DAGSCOPE_ATTRIBUTES.race]: spec.raceGroup ?? undefined,
    [DAGSCOPE_ATTRIBUTES.raceWon]: race ? race.winner === node : undefined,
    [DAGSCOPE_ATTRIBUTES.join]: spec.joinAny ? 'any' : undefined,
    [DAGSCOPE_ATTRIBUTES.onFailure]: spec.onFailure === 'skip_downstream' ? undefined : spec.onFailure,
    [DAGSCOPE_ATTRIBUTES.pinned]: node.pinned || undefined,
    [DAGSCOPE_ATTRIBUTES.reused]: node.reused || undefined,
    [DAGSCOPE_ATTRIBUTES.madeUp]: node.madeUp || undefined,
  }
}

/** Returns undefined if the node's condition was never evaluated. */
function getConditionResult({ reason, startedAt }: RunNode): boolean | undefined {
  return reason === 'condition' ? false : startedAt !== null || undefined
}

export function buildCallAttributes(
  { id, spec }: RunNode,
  { start, end, reports }: Attempt,
  includeContent: boolean,
): SpanAttributes {
  const attempt = start.type === 'attempt_started' ? start : undefined
  const failed = end?.type === 'attempt_failed' ? end : undefined
  const tokens = reports.reduce((sum, report) => (report.tokens ? addTokens(sum, report.tokens) : sum), NO_TOKENS)
  const serializeLastReported = (field: 'request' | 'reply'): string | undefined =>
    includeContent ? JSON.stringify(reports.findLast((report) => report[field] !== undefined)?.[field]) : undefined
  return {
    [DAGSCOPE_ATTRIBUTES.kind]: attempt ? 'attempt' : 'fallback',
    [DAGSCOPE_ATTRIBUTES.node]: id,
    [DAGSCOPE_ATTRIBUTES.seq]: start.seq,
    [DAGSCOPE_ATTRIBUTES.tool]: (attempt ? spec.work.kind === 'call' && spec.work.tool : spec.fallback?.tool) || 'call',
    [DAGSCOPE_ATTRIBUTES.attempt]: attempt?.attempt,
    [DAGSCOPE_ATTRIBUTES.maxAttempts]: attempt?.of,
    [DAGSCOPE_ATTRIBUTES.status]: failed
      ? 'failed'
      : end?.type === 'node_settled'
        ? end.status
        : end
          ? 'cut_off'
          : 'running',
    [DAGSCOPE_ATTRIBUTES.reason]: failed?.reason,
    [DAGSCOPE_ATTRIBUTES.backoff]: failed?.retry_at === undefined ? undefined : roundMs(failed.retry_at - failed.t),
    'gen_ai.request.model': reports.find(({ model }) => model)?.model,
    'gen_ai.usage.input_tokens': tokens === NO_TOKENS ? undefined : tokens.input,
    'gen_ai.usage.output_tokens': tokens === NO_TOKENS ? undefined : tokens.output,
    [DAGSCOPE_ATTRIBUTES.usageEstimated]: tokens.estimated,
    'gen_ai.prompt': serializeLastReported('request'),
    'gen_ai.completion': serializeLastReported('reply'),
  }
}

/**
 * Returns the byte sizes of `input` and `output`. If `includeContent` is set, also returns their values under the
 * OpenInference keys.
 */
export function buildContentAttributes(
  input: Json | undefined,
  output: Json | undefined,
  includeContent: boolean,
): SpanAttributes {
  const buildValueAttributes = (name: string, sizeKey: string, value: Json | undefined): SpanAttributes | false =>
    value !== undefined && {
      [sizeKey]: measureJsonBytes(value),
      ...(includeContent && { [`${name}.value`]: JSON.stringify(value), [`${name}.mime_type`]: 'application/json' }),
    }
  return {
    ...buildValueAttributes('input', DAGSCOPE_ATTRIBUTES.inputBytes, input),
    ...buildValueAttributes('output', DAGSCOPE_ATTRIBUTES.outputBytes, output),
  }
}

const utf8Encoder = new TextEncoder()
const byteSizeCache = new WeakMap<object, number>()

/**
 * Returns the size of `value` as UTF-8 JSON. Sizes are cached, so a value passed between many nodes is measured once.
 */
function measureJsonBytes(value: Json): number {
  if (!isList(value) && !isObject(value)) return utf8Encoder.encode(JSON.stringify(value)).length
  let size = byteSizeCache.get(value)
  if (size === undefined) {
    const parts = isList(value) ? value : Object.entries(value).flat()
    // Each part is followed by a comma, a colon or the closing bracket.
    size = parts.reduce((sum: number, part) => sum + measureJsonBytes(part) + 1, parts.length > 0 ? 1 : 2)
    byteSizeCache.set(value, size)
  }
  return size
}
