import { Bot } from 'lucide-react'
import { createMessageFactory } from '../../../plan/messages/message.ts'
import type { PageNodeType } from './definition.ts'

const createMessage = createMessageFactory({
  'inspector.agent': 'Agent',
})

export default {
  type: 'sub_agent',
  icon: Bot,
  // The palette has an entry for each agent instead.
  palette: null,
  initialFields: { agent: 'research_agent' },
  form: [
    { control: 'text', label: createMessage('inspector.agent'), path: 'agent', code: true },
    { control: 'template', label: 'common.goal', path: 'goal' },
  ],
} satisfies PageNodeType
