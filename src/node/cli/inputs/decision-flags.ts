import type { RunNode } from '../../../core/log/run-node.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import { jsonEquals } from '../../../plan/values/json.ts'
import type { Answer, Question } from '../../../runtime/tool.ts'
import { CommandError } from '../terminal/command-error.ts'
import { formatPendingQuestions } from '../terminal/prompts.ts'
import { parseAssignment } from './json-flags.ts'

export interface DecisionFlags {
  approve?: string[]
  reject?: string[]
  retry?: string[]
  fail?: string[]
  succeed?: string[]
}

export type Decision = Answer & Pick<Question, 'kind' | 'node'>

const DECISION_FLAGS = [
  ['approve', 'approval', true],
  ['reject', 'approval', false],
  ['retry', 'cut_off', true],
  ['fail', 'cut_off', false],
] as const

function listDecisions(flags: DecisionFlags): [flag: string, decision: Decision][] {
  const answers = DECISION_FLAGS.flatMap(([flag, kind, yes]) =>
    (flags[flag] ?? []).map((node): [string, Decision] => [flag, { kind, node, yes }]),
  )
  const outputs = (flags.succeed ?? []).map((text): [string, Decision] => {
    const [node, output] = parseAssignment('--succeed', text)
    return ['succeed', { kind: 'cut_off', node, output }]
  })
  return [...answers, ...outputs]
}

/**
 * Returns the decisions in `flags`, keyed by kind and node id. Throws if one matches no waiting node in `state`, or if
 * two conflict.
 */
export function parseDecisionFlags(flags: DecisionFlags, state: RunState): Map<string, Decision> {
  const decisions = new Map<string, Decision>()
  for (const [flag, decision] of listDecisions(flags)) {
    const { kind, node: id, yes, output } = decision
    const error = explainMismatch(kind, state.findNode(id))
    if (error) throw new CommandError(`--${flag} ${id}: ${error}.\n${formatPendingQuestions(state)}`.trim())
    const previous = decisions.get(`${kind} ${id}`) ?? decision
    if (previous.yes !== yes || !jsonEquals(previous.output, output))
      throw new CommandError(`"${id}" has conflicting answers.`)
    decisions.set(`${kind} ${id}`, decision)
  }
  return decisions
}

/** Returns the reason that `node` cannot accept an answer of this `kind`, or undefined if it can. */
function explainMismatch(kind: Question['kind'], node: RunNode | undefined): string | undefined {
  if (!node) return 'the run has no such node'
  if (kind === 'approval')
    return node.spec.work.kind === 'approval' && !node.settled ? undefined : 'it is not a pending approval'
  return ['call', 'fallback', 'cut_off'].includes(node.phase ?? '') ? undefined : 'it has no interrupted call'
}
