import type { NodeStatus, Reason } from '../core/log/events.ts'
import { RunHistory } from '../core/log/history.ts'
import type { RunState } from '../core/log/run-state.ts'
import { summarizeRun, type NodeSummary, type RunSummary } from '../core/log/summary.ts'
import { BadInputError } from '../plan/expressions/path.ts'
import { formatSuggestion, formatTruncatedList, findClosestName } from '../plan/values/suggestions.ts'
import { diffRuns, type ChangeKind } from './diff/diff.ts'
import { explainNode, type Explanation } from './explain/explain-node.ts'

export interface WhyReport {
  id: string
  simulated: boolean
  status: NodeStatus
  reason: Reason | null
  outcome: { sentence: string; chain: string[] }
  start: { sentence: string; chain: string[] } | null
}

export interface DiffReport {
  a: Omit<RunSummary, 'nodes'>
  b: Omit<RunSummary, 'nodes'>
  input_changed: boolean
  /** The id of the first node at which the runs diverge. */
  first: string | null
  /** Only the nodes that differ, including those that differ only in duration. */
  nodes: { id: string; changed: ChangeKind[]; delta_ms: number | null; a: NodeSummary | null; b: NodeSummary | null }[]
}

/** Returns the result of `explainNode` at the end of the run, as plain data. Throws if the run has no node `id`. */
export function createWhyReport(state: RunState, id: string): WhyReport {
  const node = state.findNode(id)
  if (!node) {
    const ids = state.nodes.map((other) => other.id)
    const hint = formatSuggestion(findClosestName(id, ids)) || ` It has ${formatTruncatedList(ids) || 'none'}.`
    throw new BadInputError(`The run has no node "${id}".${hint}`)
  }
  const { outcome, start } = explainNode(new RunHistory(state), node, state.events.length)
  const serializeExplanation = ({ sentence, chain }: Explanation): WhyReport['outcome'] => ({
    sentence: sentence.message,
    chain: chain.map((link) => link.id),
  })
  return {
    id,
    simulated: state.header.mode === 'simulated',
    status: node.status,
    reason: node.settled ? node.reason : null,
    outcome: serializeExplanation(outcome),
    start: start && serializeExplanation(start),
  }
}

/** Returns the result of `diffRuns` as plain data. */
export function createDiffReport(runA: RunState, runB: RunState): DiffReport {
  const { rows, first, inputChanged } = diffRuns(runA, runB)
  const { nodes: nodesA, ...a } = summarizeRun(runA)
  const { nodes: nodesB, ...b } = summarizeRun(runB)
  const nodes = rows
    .filter(({ changed, deltaMs }) => changed.length || deltaMs)
    .map(({ id, changed, deltaMs, ...row }) => ({
      id,
      changed,
      delta_ms: deltaMs,
      a: row.a && nodesA[id]!,
      b: row.b && nodesB[id]!,
    }))
  return { a, b, input_changed: inputChanged, first: first?.id ?? null, nodes }
}
