import { Wrench } from 'lucide-react'
import { createMessageFactory } from '../../../plan/messages/message.ts'
import type { PageNodeType } from './definition.ts'

const createMessage = createMessageFactory({
  'palette.toolHint': 'Calls one of your tools',
})

export default {
  type: 'tool',
  icon: Wrench,
  palette: { label: 'common.tool', hint: createMessage('palette.toolHint'), order: 20 },
  initialFields: { tool: 'my_tool' },
  form: [{ control: 'tool' }],
} satisfies PageNodeType
