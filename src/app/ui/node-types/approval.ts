import { UserCheck } from 'lucide-react'
import { createMessageFactory } from '../../../plan/messages/message.ts'
import type { PageNodeType } from './definition.ts'

const createMessage = createMessageFactory({
  'palette.approval': 'Approval',
  'palette.approvalHint': 'Waits for a user’s approval',
  'inspector.message': 'Message',
})

export default {
  type: 'approval',
  icon: UserCheck,
  palette: { label: createMessage('palette.approval'), hint: createMessage('palette.approvalHint'), order: 60 },
  initialFields: { params: { message: 'Continue?' } },
  form: [{ control: 'template', label: createMessage('inspector.message'), path: 'params.message' }],
  asksApproval: true,
} satisfies PageNodeType
