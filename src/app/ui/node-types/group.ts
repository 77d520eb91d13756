import { Boxes } from 'lucide-react'
import { createMessageFactory } from '../../../plan/messages/message.ts'
import type { PageNodeType } from './definition.ts'

const createMessage = createMessageFactory({
  'palette.group': 'Group',
  'palette.groupHint': 'Contains other nodes',
  'inspector.groupHint': 'While the group is selected, new nodes are added to it.',
})

export default {
  type: 'group',
  icon: Boxes,
  palette: { label: createMessage('palette.group'), hint: createMessage('palette.groupHint'), order: 80 },
  initialFields: { nodes: [{ id: 'step', tool: 'my_tool' }] },
  form: [{ control: 'yaml', label: 'common.output', path: 'output', hint: createMessage('inspector.groupHint') }],
} satisfies PageNodeType
