import { Merge } from 'lucide-react'
import { createMessageFactory } from '../../../plan/messages/message.ts'
import type { PageNodeType } from './definition.ts'

const createMessage = createMessageFactory({
  'palette.aggregate': 'Aggregate',
  'palette.aggregateHint': 'Joins results',
  'inspector.aggregateMode': 'Aggregation',
  'inspector.aggregateById': 'Each value by id',
  'inspector.aggregateMerge': 'The objects merged',
  'inspector.aggregateFirst': 'The first that is not null',
})

export default {
  type: 'aggregate',
  icon: Merge,
  palette: { label: createMessage('palette.aggregate'), hint: createMessage('palette.aggregateHint'), order: 50 },
  initialFields: {},
  form: [
    {
      control: 'select',
      label: createMessage('inspector.aggregateMode'),
      path: 'params.mode',
      options: [
        [undefined, createMessage('inspector.aggregateById')],
        ['merge', createMessage('inspector.aggregateMerge')],
        ['first', createMessage('inspector.aggregateFirst')],
      ],
    },
  ],
} satisfies PageNodeType
