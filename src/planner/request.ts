import type { CallDetails } from '../core/log/events.ts'
import type { JsonObject } from '../plan/values/json.ts'
import type { BuiltinToolOptions } from '../tools/builtins.ts'
import type { Tools } from '../runtime/tool.ts'

/** `chat` answers from the model alone, `retrieval` from the knowledge base, and `revise` changes the current plan. */
export const PLAN_MODES = ['chat', 'tool', 'retrieval', 'plan', 'revise'] as const
export type PlanMode = (typeof PLAN_MODES)[number]

/** The fallback chain, in order: schema-constrained reply, plan extracted from free text, one retry, keyword rules. */
export type PlannerStrategy = 'structured' | 'extracted' | 'retry' | 'rules'

/** `Text` is an English string in the library, and a `Message` inside the planner and on the page. */
export interface PlannerStep<Text = string> {
  rung: PlannerStrategy
  /** The reasons why this strategy produced no plan. Empty if it succeeded. */
  problems: Text[]
}

/** An earlier prompt of the conversation, and its answer. */
export interface Turn {
  prompt: string
  answer?: string | undefined
}

export interface PlannerOptions<Text = string> extends BuiltinToolOptions {
  tools?: Tools | undefined
  /** By default, `selectMode` chooses it. */
  mode?: PlanMode | undefined
  history?: readonly Turn[] | undefined
  /** The plan that a follow-up revises. */
  current?: JsonObject | undefined
  signal?: AbortSignal | undefined
  onText?: ((text: string) => void) | undefined
  onMode?: ((mode: PlanMode) => void) | undefined
  onStep?: ((step: PlannerStep<Text>) => void) | undefined
  /** Called with the complete, unvalidated nodes of the reply as it streams. */
  onNodes?: ((nodes: JsonObject[]) => void) | undefined
  /** Called with each model request, and with its reply and token counts. */
  report?: ((details: CallDetails) => void) | undefined
}

const MAX_TURNS = 6
const MAX_ANSWER_LENGTH = 2000

/** Returns the last `MAX_TURNS` turns of `history`, with each answer truncated to `MAX_ANSWER_LENGTH`. */
export function getRecentTurns(history: readonly Turn[] = []): Turn[] {
  return history.slice(-MAX_TURNS).map(({ prompt, answer }) => ({
    prompt,
    ...(answer && { answer: answer.slice(0, MAX_ANSWER_LENGTH).toWellFormed() }),
  }))
}

/** Returns `prompt`, preceded by the recent turns of `history`. */
export function prependHistory(prompt: string, history: readonly Turn[] | undefined): string {
  const earlier = getRecentTurns(history).map(
    (turn) => `User: ${turn.prompt}${turn.answer ? `\nAnswer: ${turn.answer}` : ''}`,
  )
  return earlier.length ? `Earlier in this conversation:\n${earlier.join('\n')}\n\nThe new request: ${prompt}` : prompt
}
