import type { Message } from '../messages/message.ts'
import { createProblemMessage } from '../messages/problem-messages.ts'

const MB = 1024 * 1024

/** Input that exceeds one of these limits is rejected early. Sizes are in characters. */
export const LIMITS = {
  nodes: 200_000,
  jsonPlan: 100 * MB,
  yamlPlan: 10 * MB,
  runFile: 1024 * MB,
  output: 32 * MB,
  valueDepth: 200,
  groupDepth: 20,
  expressionLength: 100_000,
  /** The nesting depth of brackets and parentheses. */
  expressionDepth: 50,
  /** The count of `!`, `&&`, `||` and comparisons, each of which adds a level to the syntax tree. */
  expressionOperators: 1000,
  /** The step limit of one evaluation, before adding `expressionStepsPerCharacter` for each character of its inputs. */
  expressionSteps: 4_000_000,
  expressionStepsPerCharacter: 8,
  /** A scheduler step defers its remaining evaluations once `getEvaluationCost` has grown by this much. */
  schedulerStepCost: 2_000_000,
  patternLength: 10_000,
  /** The atom count of a pattern after its counted repetitions are expanded. */
  patternAtoms: 50_000,
} as const

export function formatMegabytes(size: number): string {
  return `${Math.round(size / MB)} MB`
}

/**
 * A function rather than a constant, because the first `toLocaleString` call loads locale data, which would slow
 * startup.
 */
export function createNodeLimitMessage(): Message {
  return createProblemMessage('schema.nodeLimit', { limit: LIMITS.nodes })
}
