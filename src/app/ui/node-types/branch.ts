import { Split } from 'lucide-react'
import { createMessageFactory } from '../../../plan/messages/message.ts'
import type { PageNodeType } from './definition.ts'

const createMessage = createMessageFactory({
  'palette.branch': 'Branch',
  'palette.branchHint': 'Picks one of several paths',
})

export default {
  type: 'branch',
  icon: Split,
  cardShape: 'diamond',
  palette: { label: createMessage('palette.branch'), hint: createMessage('palette.branchHint'), order: 40 },
  initialFields: { cases: [{ name: 'yes', when: '$.input.ok' }, { name: 'no' }] },
  form: [{ control: 'cases' }],
} satisfies PageNodeType
