import type * as z from 'zod'
import type { Condition } from '../expressions/condition.ts'
import type { Template } from '../expressions/template.ts'
import type { Message } from '../messages/message.ts'
import type { Json, JsonKey, JsonObject } from '../values/json.ts'
import type { AgentDefinitions } from './agents.ts'
import type { Primitive } from './primitives.ts'

/** A field that only some node types accept. Types that use the same field name must share one definition. */
export interface FieldDefinition {
  readonly schema: z.ZodType
  /** The description that an editor displays, from the plan's JSON Schema. */
  readonly description: string
  readonly required?: boolean
  /** Other names that the importer accepts for the field. */
  readonly aliases?: readonly string[]
  /** If the value is a list of objects: their field names, which the importer accepts in any casing. */
  readonly itemFields?: readonly string[]
  /** Set if the field, or the `itemField` of each of its items, is an expression, which a node rename must rewrite. */
  readonly expression?: { readonly syntax: 'template' } | { readonly syntax: 'condition'; readonly itemField?: string }
  /** The common field that this one follows in the node schema. The default is `name`. */
  readonly after?: 'accept' | 'repeat' | 'simulate'
}

export type FieldDefinitions = Readonly<Record<string, FieldDefinition>>

/** The fields of a node that its descriptor can read. A required field is absent if the plan has errors. */
export type DescribedNode<Fields extends FieldDefinitions> = {
  readonly name?: string
  readonly params?: JsonObject
  readonly retry?: JsonObject
  readonly attempt_timeout?: Json
} & { readonly [Name in keyof Fields]?: z.infer<Fields[Name]['schema']> }

/** Reports problems at a field of the node. */
interface FieldReporter {
  reportError(field: string, message: Message): void
  reportNoEffect(field: string, message: Message): void
}

/** Parses the expression at `fieldPath` of the node. Each name that it references becomes a dependency. */
export interface FieldParser {
  parseTemplate(value: Json, fieldPath: JsonKey[]): Template
  parseCondition(text: string | undefined, fieldPath: JsonKey[]): Condition | null
}

/** The data that an exported flowchart retains about a node. */
interface ChartNode {
  readonly name: string
  readonly callee: string
  /** The distinct labels of the outgoing edges. */
  readonly edgeLabels: readonly string[]
  /** Returns a condition on the plan's input that selects the edge `label`. */
  createCaseCondition(label: string): string
}

export interface NodeTypeDescriptor<Name extends string = string, Fields extends FieldDefinitions = {}> {
  /** The value of the node's `type` field. */
  readonly name: Name
  readonly fields: Fields
  readonly requiredParams?: readonly string[]
  /** The importer gives this type to a node that has `field` but no type or tool. The highest `priority` applies. */
  readonly inference?: { readonly field: string; readonly priority: number }
  /** Whether the node accepts `retry` and `attempt_timeout`, and inherits `settings.defaults`. */
  readonly makesCalls?: boolean
  /** The default of the `join` field, if it is not `all`. */
  readonly defaultJoin?: 'any'

  /** Checks the constraints that the field schemas cannot express. */
  validate?(node: DescribedNode<Fields>, reporter: FieldReporter): void
  /** Also called for a node that has errors, so that the graph can be rendered. */
  compile(node: DescribedNode<Fields>, parser: FieldParser, agents: AgentDefinitions | undefined): Primitive
  /** Returns the params to evaluate when the node starts. The default is `node.params`. */
  getParams?(node: DescribedNode<Fields>): JsonObject
  /** Returns the JSON Schema of the output, if it is statically known. References and mock outputs conform to it. */
  getOutputSchema?(node: DescribedNode<Fields>): Json | undefined
  /** Returns the name of the tool or agent that the node calls, which labels it in place of the type's name. */
  getCallee?(node: DescribedNode<Fields>): string | undefined

  /** If omitted, models are not told about the type. */
  readonly planner?: {
    /** A sentence in the description of the node format, which every model that adds nodes receives. */
    readonly usage?: string
    /** Returns a section of the planner's system prompt, or undefined if the type is not available. */
    formatGuide?(agents: AgentDefinitions): string | undefined
    /** Returns the JSON Schemas of the type's fields in the planner's reply, or undefined if it is not available. */
    getReplyFields?(agents: AgentDefinitions): JsonObject | undefined
  }

  readonly mermaid?: {
    /** The default is a rounded rectangle. The labels of a diamond's outgoing edges are its case names. */
    readonly shape?: 'diamond'
    /** Returns placeholder fields that make an imported node valid, since a chart has no params. */
    createFields?(node: ChartNode): JsonObject
  }
}

/** Returns `descriptor`, typed so that its methods receive the fields that it declares. */
export function defineNodeType<const Name extends string, Fields extends FieldDefinitions>(
  descriptor: NodeTypeDescriptor<Name, Fields>,
): NodeTypeDescriptor<Name, Fields> {
  return descriptor
}
