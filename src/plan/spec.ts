import type { Condition } from './expressions/condition.ts'
import type { Graph } from './graph.ts'
import type { AgentReference, LeafPrimitive } from './node-types/primitives.ts'
import type { ParsedPath } from './expressions/path.ts'
import type { PlanLocation } from './problem.ts'
import type { FailurePolicy, PlanNode, Simulate } from './schema.ts'
import type { Template } from './expressions/template.ts'

/**
 * How a node references a name. `hard` and `soft` are declared dependencies, `read` references the value, `wait`
 * references the status, and `peek` creates no dependency.
 */
export type ReferenceKind = 'hard' | 'soft' | 'read' | 'wait' | 'peek'

export interface NodeReference {
  readonly name: string
  readonly kind: ReferenceKind
  readonly location: PlanLocation
  readonly path: ParsedPath | null
}

export interface RetryPolicy {
  /** If null, the default is 3 for an idempotent tool and 1 otherwise. */
  readonly maxAttempts: number | null
  readonly baseDelay: number
  readonly maxDelay: number
  readonly jitter: number
}

export type FallbackSpec =
  | { readonly tool: null; readonly value: Template }
  | { readonly tool: string; readonly params: Template; readonly simulate: Simulate | undefined }

/** The operation that a node performs when it starts: its type's primitive, or the loop that encloses it. */
export type NodeWork =
  | LeafPrimitive
  /** A sub-agent is a group whose output is that of its last step. */
  | { readonly kind: 'group'; readonly body: Graph; readonly output: Template | null; readonly agent?: AgentReference }
  | { readonly kind: 'for_each'; readonly body: Graph; readonly items: Template }
  | {
      readonly kind: 'repeat'
      readonly body: Graph
      readonly until: Condition | null
      readonly max: number
      readonly failAtMax: boolean
    }

export const EMPTY_PARAMS: Template = { kind: 'object', fields: [] }

/** A compiled node: expressions parsed, durations in milliseconds, defaults applied. */
export interface NodeSpec {
  readonly id: string
  readonly source: PlanNode
  readonly location: PlanLocation
  readonly work: NodeWork
  readonly references: readonly NodeReference[]
  readonly params: Template
  readonly condition: Condition | null
  readonly accept: Condition | null
  readonly joinAny: boolean
  readonly raceGroup: string | null
  readonly delay: number
  readonly retry: RetryPolicy
  readonly timeout: number | null
  readonly attemptTimeout: number
  readonly fallback: FallbackSpec | null
  readonly onFailure: FailurePolicy
  /** The estimated duration in milliseconds, used for queue priority. */
  readonly estimate: number
}

export function getBodyGraph({ work }: NodeSpec): Graph | null {
  return 'body' in work ? work.body : null
}

/** Returns the children of a group node, or null for an agent, a loop or a node without a body. */
export function getGroupBody({ work }: NodeSpec): Graph | null {
  return work.kind === 'group' && !work.agent ? work.body : null
}

/** Returns the cases that the node selects from, or undefined if it does not select a case. */
export function getCaseNames({ work }: NodeSpec): readonly string[] | undefined {
  return work.kind === 'compute' ? work.caseNames : undefined
}

export function isLoop({ work }: NodeSpec): boolean {
  return work.kind === 'for_each' || work.kind === 'repeat'
}

/** Returns the tools that a node can call: directly, through its agent or as its fallback. */
export function listNodeTools({ work, fallback }: NodeSpec): string[] {
  const directTools = work.kind === 'call' ? [work.tool] : work.kind === 'group' ? (work.agent?.tools ?? []) : []
  return fallback?.tool ? [...directTools, fallback.tool] : [...directTools]
}
