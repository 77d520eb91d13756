import type { NodeEvent } from '../../core/log/events.ts'
import { RunHistory } from '../../core/log/history.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import type { RunState } from '../../core/log/run-state.ts'
import { resolveRunOutput } from '../../core/log/summary.ts'
import { getCallParams } from '../../core/log/node-values.ts'
import type { Json } from '../../plan/values/json.ts'
import { listAttempts, type Attempt } from '../../core/log/attempts.ts'
import { DAGSCOPE_ATTRIBUTES } from './attribute-names.ts'
import {
  buildCallAttributes,
  buildContentAttributes,
  redactErrorText,
  buildNodeAttributes,
  type SpanAttributes,
} from './span-attributes.ts'
import { SpanIdGenerator } from './span-ids.ts'
import { toNanoseconds, type Span, type SpanEvent, type SpanLink } from './span.ts'

export type NativeSpan = Omit<Span, 'resource' | 'attributes'> & { attributes: SpanAttributes }

/** Converts a run to spans: one for the run, one for each node, and one for each call. */
export class RunSpanBuilder {
  private readonly ids: SpanIdGenerator
  private readonly history: RunHistory
  private readonly origin: bigint
  private readonly inferred: ReadonlySet<string>

  /** If `content` is true, spans include inputs, outputs and prompts. */
  constructor(
    private readonly state: RunState,
    private readonly content: boolean,
  ) {
    const { imported, started } = state.header
    this.ids = new SpanIdGenerator(state.header)
    this.history = new RunHistory(state)
    this.origin = imported ? BigInt(imported.start_ns) : BigInt(Date.parse(started)) * 1_000_000n
    this.inferred = new Set(imported?.inferred)
  }

  buildRunSpan(): NativeSpan {
    const { state } = this
    const { plan, mode, input } = state.header
    const name = `${plan.name ?? 'run'}${mode === 'simulated' ? ' (simulated)' : ''}`
    const span = this.buildSpan(this.ids.runSpanId, '', name, 0, state.time, {
      [DAGSCOPE_ATTRIBUTES.kind]: 'run',
      [DAGSCOPE_ATTRIBUTES.status]: state.status,
      ...this.buildContentAttributes(input, state.ended ? resolveRunOutput(state).output : undefined),
    })
    return { ...span, error: state.status === 'failed' ? 'The run failed.' : null }
  }

  /** Returns the span of `node`, followed by the spans of its calls. */
  buildNodeSpans(node: RunNode): NativeSpan[] {
    const { ids } = this
    const { container } = node.scope
    const events = this.history.listNodeEvents(node, Infinity)
    const end = node.endedAt ?? this.state.time
    const parent = container ? ids.getNodeSpanId(container) : ids.runSpanId
    const span = this.buildSpan(ids.getNodeSpanId(node), parent, node.id, events[0]?.t ?? end, end, {
      ...buildNodeAttributes(node, this.content),
      [DAGSCOPE_ATTRIBUTES.seq]: events.find(({ type }) => type === 'node_settled')?.seq,
      ...this.buildContentAttributes(
        getCallParams(node) ?? undefined,
        node.status === 'done' ? node.output : undefined,
      ),
    })
    const error = node.status === 'failed' ? redactErrorText(node.error ?? '', this.content) : null
    return [
      { ...span, error, links: this.buildLinks(node), events: events.flatMap((event) => this.buildSpanEvents(event)) },
      ...listAttempts(events).map((attempt) => this.buildCallSpan(node, attempt, end)),
    ]
  }

  private buildCallSpan(node: RunNode, attempt: Attempt, nodeEnd: number): NativeSpan {
    const { start, endedAt } = attempt
    const attributes = buildCallAttributes(node, attempt, this.content)
    const name = `${attributes[DAGSCOPE_ATTRIBUTES.tool]} ${start.type === 'attempt_started' ? `attempt ${start.attempt}` : 'fallback'}`
    const span = this.buildSpan(
      this.ids.getCallSpanId(start.seq),
      this.ids.getNodeSpanId(node),
      name,
      start.t,
      endedAt ?? nodeEnd,
      attributes,
    )
    return { ...span, error: attempt.error === undefined ? null : redactErrorText(attempt.error, this.content) }
  }

  /** Returns a link for each dependency. A dependency on a race group produces a link to each member. */
  private buildLinks({ id, scope, vertex }: RunNode): SpanLink[] {
    return vertex.ins.flatMap(({ from, hard }) =>
      (from.spec ? [from] : from.ins.map((member) => member.from)).map(({ index }) => ({
        traceId: this.ids.traceId,
        id: this.ids.getNodeSpanId(scope.units[index] as RunNode),
        attributes: { [DAGSCOPE_ATTRIBUTES.dependency]: this.inferred.has(id) ? 'inferred' : hard ? 'hard' : 'soft' },
      })),
    )
  }

  private buildSpanEvents(event: NodeEvent): SpanEvent[] {
    const createEvents = (name: string, attributes: SpanEvent['attributes']): SpanEvent[] => [
      {
        name,
        time: this.toEpochNanoseconds(event.t),
        attributes: { ...attributes, [DAGSCOPE_ATTRIBUTES.seq]: event.seq },
      },
    ]
    if (event.type === 'node_waiting')
      return createEvents(DAGSCOPE_ATTRIBUTES.waiting, { [DAGSCOPE_ATTRIBUTES.waiting]: event.for })
    return event.type === 'gave_up'
      ? createEvents(DAGSCOPE_ATTRIBUTES.gaveUp, {
          [DAGSCOPE_ATTRIBUTES.reason]: event.reason,
          [DAGSCOPE_ATTRIBUTES.error]: redactErrorText(event.error, this.content),
        })
      : []
  }

  private buildContentAttributes(input: Json | undefined, output: Json | undefined): SpanAttributes {
    return buildContentAttributes(input, output, this.content)
  }

  private buildSpan(
    id: string,
    parentId: string,
    name: string,
    from: number,
    to: number,
    spanAttributes: SpanAttributes,
  ): NativeSpan {
    const { id: run, mode, plan } = this.state.header
    const attributes = {
      ...spanAttributes,
      [DAGSCOPE_ATTRIBUTES.run]: run,
      [DAGSCOPE_ATTRIBUTES.plan]: plan.name ?? '',
      [DAGSCOPE_ATTRIBUTES.simulated]: mode === 'simulated',
    }
    const [start, end] = [this.toEpochNanoseconds(from), this.toEpochNanoseconds(to)]
    return { traceId: this.ids.traceId, id, parentId, name, start, end, attributes, error: null, events: [], links: [] }
  }

  private toEpochNanoseconds(t: number): bigint {
    return this.origin + toNanoseconds(t)
  }
}
