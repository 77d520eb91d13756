import { Brain } from 'lucide-react'
import { createMessageFactory } from '../../../plan/messages/message.ts'
import type { PageNodeType } from './definition.ts'

const createMessage = createMessageFactory({
  'palette.think': 'Think',
  'palette.thinkHint': 'Asks a language model',
  'inspector.systemMessage': 'System message',
  'inspector.replySchema': 'JSON Schema of the reply',
  'inspector.replySchemaHint': 'If empty, the node returns a string.',
  'inspector.context': 'Context',
  'inspector.dependencyContext': 'Its dependencies',
  'inspector.noContext': 'None',
  'inspector.replyKind': 'Its reply is',
  'inspector.replyIsAnswer': 'An answer',
  'inspector.replyIsNodes': 'Nodes to add',
})

export default {
  type: 'think',
  icon: Brain,
  palette: { label: createMessage('palette.think'), hint: createMessage('palette.thinkHint'), order: 10 },
  initialFields: { params: { prompt: '' } },
  form: [
    { control: 'template', label: 'debugger.askModel', path: 'params.prompt', emptyValue: '' },
    { control: 'text', label: createMessage('inspector.systemMessage'), path: 'params.system', multiline: true },
    { control: 'text', label: 'common.model', path: 'params.model', placeholder: 'debugger.defaultModel', code: true },
    {
      control: 'yaml',
      label: createMessage('inspector.replySchema'),
      path: 'params.schema',
      hint: createMessage('inspector.replySchemaHint'),
    },
    {
      control: 'pair',
      fields: [
        {
          control: 'select',
          label: createMessage('inspector.context'),
          path: 'params.context',
          options: [
            [undefined, createMessage('inspector.dependencyContext')],
            ['none', createMessage('inspector.noContext')],
          ],
        },
        {
          control: 'select',
          label: createMessage('inspector.replyKind'),
          path: 'params.expand',
          options: [
            [undefined, createMessage('inspector.replyIsAnswer')],
            [true, createMessage('inspector.replyIsNodes')],
          ],
        },
      ],
    },
  ],
} satisfies PageNodeType
