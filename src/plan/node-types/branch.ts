import * as z from 'zod'
import { evaluatesTrue } from '../expressions/condition.ts'
import { createMessageFactory } from '../messages/message.ts'
import { STRING_SCHEMA } from '../values/json-schemas.ts'
import { defineNodeType } from './descriptor.ts'

const createMessage = createMessageFactory({
  'field.defaultCase': 'Only the last case may omit "when".',
})

const caseSchema = z.strictObject({ name: z.string(), when: z.string().optional() })

export const branchType = defineNodeType({
  name: 'branch',
  fields: {
    cases: {
      schema: z.array(caseSchema),
      description: 'A branch gives the name of the first case that holds.',
      required: true,
      itemFields: Object.keys(caseSchema.shape),
      expression: { syntax: 'condition', itemField: 'when' },
      after: 'accept',
    },
  },
  inference: { field: 'cases', priority: 1 },
  validate({ cases = [] }, reporter) {
    if (cases.slice(0, -1).some(({ when }) => when === undefined))
      reporter.reportError('cases', createMessage('field.defaultCase'))
  },
  compile(node, parser) {
    const cases = (node.cases ?? []).map(({ name, when }, index) => ({
      name,
      when: parser.parseCondition(when, ['cases', index, 'when']),
    }))
    return {
      kind: 'compute',
      evaluate: (reader) => cases.find(({ when }) => !when || evaluatesTrue(when, reader))?.name ?? null,
      conditions: cases.map(({ when }) => when).filter((when) => when !== null),
      caseNames: cases.map(({ name }) => name),
    }
  },
  getOutputSchema: () => STRING_SCHEMA,
  mermaid: {
    shape: 'diamond',
    createFields: ({ edgeLabels, createCaseCondition }) => ({
      cases: edgeLabels.length
        ? edgeLabels.map((name) => ({ name, when: createCaseCondition(name) }))
        : [{ name: 'default' }],
    }),
  },
})
