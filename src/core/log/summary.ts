import type { Json } from '../../plan/values/json.ts'
import { getBadInputMessage } from '../../plan/expressions/path.ts'
import { fillTemplate } from '../../plan/expressions/template.ts'
import type { NodeStatus, Reason, RunStatus, Tokens } from './events.ts'
import type { RunNode } from './run-node.ts'
import type { RunState } from './run-state.ts'
import { getCallParams } from './node-values.ts'

export interface NodeSummary {
  status: NodeStatus
  reason: Reason | null
  attempts: number
  started_ms: number | null
  ended_ms: number | null
  params: Json
  output: Json
  error: string | null
  /** The id of the root cause of a skip, or of the winner of a lost race. */
  cause: string | null
  /** True if the simulator generated `output`. */
  made_up: boolean
  pinned: boolean
  /** True if the outcome was copied from the fork's source run. */
  reused: boolean
  /** The tokens of the node's own calls, excluding its children's. */
  tokens: Tokens
}

export interface RunSummary {
  status: RunStatus
  simulated: boolean
  duration_ms: number
  output: Json
  /** The error from resolving the plan's `output` template. */
  error: string | null
  tokens: Tokens
  nodes: Record<string, NodeSummary>
}

const SOURCE = Symbol('source')

/**
 * Computes `nodes` on first access, because most callers read only `output` and this resolves every node's params
 * again. All summaries share one getter: V8 retains a getter closure, and so the whole run, until a full garbage
 * collection.
 */
const LAZY_NODES: PropertyDescriptor = {
  enumerable: true,
  get(this: { [SOURCE]: { state: RunState; nodes?: RunSummary['nodes'] } }) {
    const source = this[SOURCE]
    return (source.nodes ??= Object.fromEntries(source.state.nodes.map((node) => [node.id, summarizeNode(node)])))
  },
}

/** Returns the summary of `state`. `timeMs` is the run time up to which a saved run was folded. */
export function summarizeRun(state: RunState, timeMs?: number): RunSummary {
  const summary = {
    status: state.status,
    simulated: state.header.mode === 'simulated',
    duration_ms: state.ended ? state.time : (timeMs ?? state.time),
    ...resolveRunOutput(state),
    tokens: state.tokens,
  }
  return Object.defineProperties(summary, { [SOURCE]: { value: { state } }, nodes: LAZY_NODES }) as RunSummary
}

function summarizeNode(node: RunNode): NodeSummary {
  return {
    status: node.status,
    reason: node.settled ? node.reason : null,
    attempts: node.attempts,
    started_ms: node.startedAt,
    ended_ms: node.endedAt,
    params: getCallParams(node),
    output: node.output,
    error: node.error,
    cause: node.cause,
    made_up: node.madeUp,
    pinned: node.pinned,
    reused: node.reused,
    tokens: node.tokens,
  }
}

export function resolveRunOutput({ compiled, root }: RunState): { output: Json; error: string | null } {
  if (compiled.output) {
    try {
      return { output: fillTemplate(compiled.output, root), error: null }
    } catch (error) {
      return { output: null, error: `Cannot evaluate the plan's output. ${getBadInputMessage(error)}` }
    }
  }
  const sinks = root.listSinks()
  const output =
    sinks.length > 1
      ? Object.fromEntries(sinks.map((sink) => [sink.vertex.name, sink.output]))
      : (sinks[0]?.output ?? null)
  return { output, error: null }
}
