import { Code } from 'lucide-react'
import { createMessageFactory } from '../../../plan/messages/message.ts'
import type { PageNodeType } from './definition.ts'

const createMessage = createMessageFactory({
  'palette.code': 'Code',
  'palette.codeHint': 'JavaScript in a sandbox',
  'inspector.javaScript': 'JavaScript',
  'inspector.scriptHint': 'It reads upstream.ID and params, and returns JSON.',
})

export default {
  type: 'code',
  icon: Code,
  palette: { label: createMessage('palette.code'), hint: createMessage('palette.codeHint'), order: 30 },
  initialFields: { params: { source: 'return upstream' } },
  form: [
    {
      control: 'text',
      label: createMessage('inspector.javaScript'),
      path: 'params.source',
      hint: createMessage('inspector.scriptHint'),
      emptyValue: '',
      multiline: true,
      code: true,
    },
    { control: 'params', except: ['source'] },
  ],
} satisfies PageNodeType
