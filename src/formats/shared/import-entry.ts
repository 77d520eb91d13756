import type { RunState } from '../../core/log/run-state.ts'
import type { CheckedPlan } from '../../plan/check.ts'
import type { Problem } from '../../plan/problem.ts'
import type { JsonObject } from '../../plan/values/json.ts'
import type { Message } from '../../plan/messages/message.ts'

export interface PlanReadResult extends CheckedPlan {
  /** The plan in the native format, which may be invalid. Null if the text could not be parsed. */
  readonly draft: JsonObject | null
  /** Notes on what the importer converted. */
  readonly changes: Message[]
  /** Adds the source line and column to a problem that was detected after parsing. */
  readonly locateProblem: (planProblem: Problem) => Problem
}

export interface PlanReadOptions {
  /** The available tool names. A call to any other tool produces a warning. */
  tools?: readonly string[]
}

export interface ImportedRun {
  state: RunState
  /** Notes on what the importer converted or dropped. */
  changes: string[]
}

/** One plan or trace in an imported file. It is parsed lazily, because a file may contain thousands. */
export interface ImportEntry {
  /** A label that distinguishes this entry from the others in the file. */
  title: string
  readPlan(options?: PlanReadOptions): PlanReadResult
  readRun?(): ImportedRun
}

/** Returns at least one entry, or throws a `TextError` with the expected syntax and the offset of the error. */
export type Importer = (text: string) => ImportEntry[]
