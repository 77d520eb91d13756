import { createCallParams, getToolName } from '../core/scheduler/next-call.ts'
import type { RunNode } from '../core/log/run-node.ts'
import { freezeJson } from '../plan/values/freeze.ts'
import type { Answer, Ask, Question } from './tool.ts'

export type ValidatedAnswer = Answer & { yes: boolean }

/** Creates the `Question` that `node` is blocked on. */
export function createQuestion(kind: Question['kind'], node: RunNode): Question {
  const question: Question = { kind, node: node.id, tool: getToolName(node), params: createCallParams(node) }
  if (kind === 'cut_off' && !node.repeats && node.repeatOf !== null) question.repeatOf = node.repeatOf
  return question
}

/**
 * Resolves to undefined if `ask` returns no answer. Rejects if `ask` rejects, or if the answer's `output` is not JSON.
 */
export async function askUser(
  ask: Ask | undefined,
  kind: Question['kind'],
  node: RunNode,
  signal: AbortSignal,
): Promise<ValidatedAnswer | undefined> {
  const answer = await ask?.(createQuestion(kind, node), { signal })
  if (!answer) return undefined
  const { yes, note, output } = answer
  return { yes: yes === true, note: note && String(note), output: output === undefined ? output : freezeJson(output) }
}
