import { aggregateType } from './aggregate.ts'
import { approvalType } from './approval.ts'
import { branchType } from './branch.ts'
import { codeType } from './code.ts'
import type { FieldDefinition, FieldDefinitions, NodeTypeDescriptor } from './descriptor.ts'
import { groupType } from './group.ts'
import { subAgentType } from './sub-agent.ts'
import { thinkType } from './think.ts'
import { toolType } from './tool.ts'

/** Every node type, in the order of the JSON Schema and of error messages. */
const DESCRIPTORS = [toolType, thinkType, subAgentType, codeType, aggregateType, branchType, approvalType, groupType]

type RegisteredDescriptor = (typeof DESCRIPTORS)[number]
type UnionToIntersection<T> = (T extends unknown ? (value: T) => void : never) extends (value: infer I) => void
  ? I
  : never

export type NodeType = RegisteredDescriptor['name']
/** The definitions of the fields of all node types, by field name. */
export type TypeSpecificFields = UnionToIntersection<RegisteredDescriptor['fields']>

export const NODE_TYPE_DESCRIPTORS: readonly NodeTypeDescriptor<NodeType>[] = DESCRIPTORS
export const NODE_TYPES: readonly NodeType[] = DESCRIPTORS.map(({ name }) => name)
export const DEFAULT_NODE_TYPE: NodeType = toolType.name

export const TYPE_SPECIFIC_FIELDS: readonly [name: string, definition: FieldDefinition][] = [
  ...new Map(DESCRIPTORS.flatMap(({ fields }) => Object.entries(fields as FieldDefinitions))),
]

const descriptorsByName = new Map(NODE_TYPE_DESCRIPTORS.map((descriptor) => [descriptor.name, descriptor]))

/** Returns the descriptor of `node.type`, which must have passed schema validation. */
export function getDescriptor(node: { readonly type?: NodeType }): NodeTypeDescriptor<NodeType> {
  return descriptorsByName.get(node.type ?? DEFAULT_NODE_TYPE)!
}

/** Returns the descriptor of `type`, an unvalidated value of a node's `type` field, or undefined if it is unknown. */
export function findDescriptor(type: unknown): NodeTypeDescriptor<NodeType> | undefined {
  return descriptorsByName.get((type ?? DEFAULT_NODE_TYPE) as NodeType)
}
