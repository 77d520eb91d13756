import type { RunHistory } from '../../core/log/history.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import { listTestPaths } from '../../plan/expressions/condition.ts'
import { getCausalIndex } from '../causality/causal-index.ts'
import { explainState } from './outcome-sentence.ts'
import { HistoricalReader } from './historical-reader.ts'
import { CauseFinder } from './root-cause.ts'
import { explainStartTime } from './start-sentence.ts'
import type { Message } from '../../plan/messages/message.ts'
import { joinMessages } from '../../plan/messages/common-messages.ts'

export interface Explanation {
  sentence: Message
  /** The chain of nodes from the root cause to the explained node. */
  chain: RunNode[]
}

/** Explains the state of `node` after the event `seq` and, if it has started, its start time. */
export function explainNode(
  history: RunHistory,
  node: RunNode,
  seq: number,
): { outcome: Explanation; start: Explanation | null } {
  return { outcome: explainOutcome(history, node, seq), start: explainStart(history, node, seq) }
}

function explainOutcome(history: RunHistory, node: RunNode, seq: number): Explanation {
  const finder = new CauseFinder(history, seq)
  const chain = node.addedAt > seq ? [node] : finder.getCausalChain(node)
  const root = chain[0]!
  const describedNodes = root === node ? [node] : [node, root]
  return {
    sentence: joinMessages(
      'text.sentences',
      describedNodes.map((describedNode) => explainState(finder, describedNode)),
    ),
    chain: [...listFalseConditionSources(history, root, seq), ...chain],
  }
}

function listFalseConditionSources(history: RunHistory, node: RunNode, seq: number): RunNode[] {
  const { condition } = node.spec
  if (!condition || history.getNodeStateAt(node, seq).reason !== 'condition') return []
  const reader = new HistoricalReader(history, node.scope, seq)
  return [...new Set(listTestPaths(condition.test).flatMap((path) => reader.findSourceNode(path) ?? []))]
}

function explainStart(history: RunHistory, node: RunNode, seq: number): Explanation | null {
  const { startedAt, reused } = history.getNodeStateAt(node, seq)
  if (startedAt === null || reused) return null
  const causes = getCausalIndex(history.state)
  const events = history.listNodeEvents(node, seq)
  const start = events.find((event) => event.t === startedAt)!
  return { sentence: explainStartTime(causes, node, events), chain: causes.getCausalChain(start.seq) }
}
