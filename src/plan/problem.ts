import type { JsonKey } from './values/json.ts'
import type { Message } from './messages/message.ts'
import { createCommonMessage, joinMessages } from './messages/common-messages.ts'
import { TranslatableError } from './messages/translatable-error.ts'
import { createProblemMessage } from './messages/problem-messages.ts'

export type ProblemCode =
  | 'syntax'
  | 'schema'
  | 'duplicate_id'
  | 'unknown_dependency'
  | 'ambiguous_link'
  | 'cycle'
  | 'bad_expression'
  | 'bad_race'
  | 'never_runs'
  | 'conditional_join'
  | 'unknown_tool'
  | 'unknown_upstream'
  | 'no_effect'
  | 'key_in_plan'
  | 'too_large'

/** A serializable edit that would fix a problem. It is applied only at the user's request. */
export type ProblemFix =
  | { kind: 'drop_edge'; from: string; to: string }
  | { kind: 'add_edge'; from: string; to: string }
  | { kind: 'use_id'; node: string; wrong: string; right: string }
  /** Removes `edges[index]`, and adds `edge` as a dependency instead. */
  | { kind: 'place_link'; index: number; edge?: { from: string; to: string } }
  | { kind: 'make_loop'; cycle: readonly string[] }
  | { kind: 'drop_all_edges' }
  | { kind: 'set_value'; path: readonly JsonKey[]; value: string }
  | { kind: 'rename_field'; path: readonly JsonKey[]; name: string }
  | { kind: 'remove_field'; path: readonly JsonKey[] }
  | { kind: 'set_join'; node: string; join: 'all' | 'any' }
  | { kind: 'soften_edges'; from: string[]; to: string }
  | { kind: 'add_aggregate'; from: string[]; to: string }

export interface Problem extends Message {
  severity: 'error' | 'warning'
  code: ProblemCode
  /** The node's full id. */
  node: string | null
  line: number | null
  column: number | null
  /** The path in the plan, with canonical field names. */
  path: readonly JsonKey[]
  fixes: readonly ProblemFix[]
}

/** A location in a plan: the full node id, if any, and the path from the plan's root. */
export interface PlanLocation {
  node: string | null
  path: readonly JsonKey[]
}

export const ROOT_LOCATION: PlanLocation = { node: null, path: [] }

const MAX_LISTED_ERRORS = 10
const WARNING_CODES: readonly ProblemCode[] = ['conditional_join', 'unknown_tool', 'unknown_upstream', 'no_effect']

export function createProblem(
  code: ProblemCode,
  message: Message,
  location: PlanLocation,
  fixes: readonly ProblemFix[] = [],
): Problem {
  const severity = WARNING_CODES.includes(code) ? 'warning' : 'error'
  return { severity, code, ...message, node: location.node, line: null, column: null, path: location.path, fixes }
}

export function extendLocation(location: PlanLocation, ...keys: JsonKey[]): PlanLocation {
  return { node: location.node, path: [...location.path, ...keys] }
}

export function isError(problem: Problem): boolean {
  return problem.severity === 'error'
}

/** Returns the message of `problem`, prefixed with its line and node. */
export function describeProblem({ line, node, message, messageKey, messageValues }: Problem): Message {
  const problem = { message, messageKey, messageValues }
  if (node === null) return line === null ? problem : createProblemMessage('problem.atLine', { line, problem })
  return line === null
    ? createProblemMessage('problem.atNode', { node, problem })
    : createProblemMessage('problem.atLineAndNode', { line, node, problem })
}

/** Describes the errors among `problems`, one on each line, up to `MAX_LISTED_ERRORS`. */
export function describeErrors(problems: readonly Problem[]): Message {
  const errors = problems.filter(isError)
  const lines = errors.slice(0, MAX_LISTED_ERRORS).map(describeProblem)
  const count = errors.length - MAX_LISTED_ERRORS
  return joinMessages('text.lines', count > 0 ? [...lines, createCommonMessage('text.omittedLines', { count })] : lines)
}

export class PlanError extends TranslatableError {
  override readonly name = 'PlanError'

  constructor(readonly problems: readonly Problem[]) {
    super(describeErrors(problems))
  }
}
