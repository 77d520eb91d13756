import type { Condition } from '../expressions/condition.ts'
import type { PathStep, ValueReader } from '../expressions/path.ts'
import type { Template } from '../expressions/template.ts'
import type { Json, JsonObject } from '../values/json.ts'

/** Calls `tool` with the node's params, subject to its retry policy and the concurrency limits. */
interface CallPrimitive {
  readonly kind: 'call'
  readonly tool: string
}

/** A read of the path `steps` in the value of `source`: a referenced name or a template. */
export interface ValueRead {
  readonly source: string | Template
  readonly steps: readonly PathStep[]
}

/** A pure, synchronous function that the scheduler evaluates when the node starts. */
export interface ComputePrimitive {
  readonly kind: 'compute'
  /**
   * Returns the node's output, or throws a `BadInputError`. `dependencies` has the names of the hard dependencies, then
   * those of the soft ones.
   */
  evaluate(reader: ValueReader, dependencies: readonly string[]): Json
  /** The conditions that `evaluate` tests. Mock outputs are chosen to satisfy them, and the debugger displays them. */
  readonly conditions?: readonly Condition[]
  /** The possible outputs, if the node selects one of several mutually exclusive cases. */
  readonly caseNames?: readonly string[]
  /** Returns the reads that must succeed for `evaluate` to succeed. `names` are those that the node references. */
  listRequiredReads?(names: readonly string[]): ValueRead[]
  /**
   * Returns the reads that supply the path `steps` of the output, so that mock outputs upstream include that path.
   * Returns undefined if the path comes from no other node.
   */
  traceOutputPath?(steps: readonly PathStep[], names: readonly string[]): ValueRead[] | undefined
}

/** Sends the node's params to the user as a yes-or-no question, and waits for the answer. */
interface ApprovalPrimitive {
  readonly kind: 'approval'
}

export type LeafPrimitive = CallPrimitive | ComputePrimitive | ApprovalPrimitive

/** Runs the node's `nodes` field as a nested graph. */
export interface GroupPrimitive {
  readonly kind: 'group'
  /** The node's `output` field. If undefined, the output has each child's output by id. */
  readonly output: Json | undefined
}

export interface AgentReference {
  readonly name: string
  /** Null if the agent is not defined. */
  readonly tools: readonly string[] | null
}

/** Runs a nested graph that starts with `firstStep` and grows at run time. The output is that of its last step. */
export interface AgentPrimitive {
  readonly kind: 'agent'
  readonly agent: AgentReference
  readonly firstStep: ({ type: 'think' } | { tool: string }) & { params: JsonObject }
}

/** The closed set of operations that a node type can compile to. The compiler builds the graphs of the containers. */
export type Primitive = LeafPrimitive | GroupPrimitive | AgentPrimitive
