import { createMessageFactory } from '../../plan/messages/message.ts'

export const createNetworkMessage = createMessageFactory({
  'network.unreachable': 'Cannot reach {{url}}: {{reason}}',
  'network.unreachableOrBlocked':
    'Cannot reach {{url}}. Either it is down, or the browser blocked a cross-origin request (CORS). To allow it, the server must send Access-Control-Allow-Origin: {{origin}}',
})
