import type { Message } from './messages/message.ts'
import { createProblemMessage } from './messages/problem-messages.ts'
import type { NodeTypeDescriptor } from './node-types/descriptor.ts'
import { getDescriptor, NODE_TYPE_DESCRIPTORS, TYPE_SPECIFIC_FIELDS } from './node-types/registry.ts'
import { createProblem, extendLocation, type PlanLocation, type Problem, type ProblemCode } from './problem.ts'
import type { PlanNode } from './schema.ts'

type NodeField = keyof PlanNode
type ReportProblem = (code: ProblemCode, field: string, message: Message) => void

interface FieldRules {
  readonly requiredFields: readonly NodeField[]
  readonly inapplicableFields: readonly NodeField[]
}

const CALL_FIELDS: readonly NodeField[] = ['retry', 'attempt_timeout']

function createFieldRules({ fields, makesCalls }: NodeTypeDescriptor): FieldRules {
  const requiredFields: NodeField[] = []
  const inapplicableFields: NodeField[] = []
  for (const [field, { required }] of TYPE_SPECIFIC_FIELDS) {
    if (!Object.hasOwn(fields, field)) inapplicableFields.push(field as NodeField)
    else if (required) requiredFields.push(field as NodeField)
  }
  return { requiredFields, inapplicableFields: [...inapplicableFields, ...(makesCalls ? [] : CALL_FIELDS)] }
}

const FIELD_RULES_BY_TYPE = new Map(
  NODE_TYPE_DESCRIPTORS.map((descriptor) => [descriptor.name, createFieldRules(descriptor)]),
)

/** Checks the cross-field constraints of `node` that the schema cannot express. */
export function checkFields(node: PlanNode, location: PlanLocation, problems: Problem[]): void {
  const reportProblem: ReportProblem = (code, field, message) => {
    problems.push(createProblem(code, message, extendLocation(location, field)))
  }
  checkFieldPresence(node, reportProblem)
  checkCommonFields(node, reportProblem)
  getDescriptor(node).validate?.(node, {
    reportError: (field, message) => reportProblem('schema', field, message),
    reportNoEffect: (field, message) => reportProblem('no_effect', field, message),
  })
}

function checkFieldPresence(node: PlanNode, reportProblem: ReportProblem): void {
  const { name: type, requiredParams = [] } = getDescriptor(node)
  const { requiredFields, inapplicableFields } = FIELD_RULES_BY_TYPE.get(type)!
  for (const field of requiredFields)
    if (node[field] === undefined)
      reportProblem('schema', field, createProblemMessage('field.required', { type, field }))
  for (const param of requiredParams)
    if (node.params?.[param] === undefined)
      reportProblem('schema', 'params', createProblemMessage('field.requiredParam', { type, param }))
  for (const field of inapplicableFields) {
    if (node[field] === undefined) continue
    // Children that would never run are an error, not a warning.
    reportProblem(
      field === 'nodes' ? 'schema' : 'no_effect',
      field,
      createProblemMessage('field.noEffect', { field, type }),
    )
  }
}

function checkCommonFields(node: PlanNode, reportProblem: ReportProblem): void {
  if (node.for_each !== undefined && node.repeat)
    reportProblem('schema', 'repeat', createProblemMessage('field.twoLoops'))
  const hardDependencies = node.soft_depends_on && new Set(node.depends_on)
  const duplicateDependency = node.soft_depends_on?.find((name) => hardDependencies!.has(name))
  if (duplicateDependency !== undefined)
    reportProblem('schema', 'soft_depends_on', createProblemMessage('field.hardAndSoft', { name: duplicateDependency }))
  if (node.race_group !== undefined) {
    for (const field of ['fallback', 'on_failure'] as const)
      if (node[field]) reportProblem('bad_race', field, createProblemMessage('race.memberField', { field }))
  }
}
