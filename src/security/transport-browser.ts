import { mayBePrivateInBrowser } from './host-rules.ts'
import type { Transport } from './transport.ts'

export const transport: Transport = {
  isSubjectToCors: true,
  fetch: (address, init) => fetch(address, init),
  async send(url, request, mayBePrivate) {
    if (!mayBePrivate && mayBePrivateInBrowser(url)) return undefined
    return fetch(url, { ...request, cache: 'no-store', credentials: 'omit', referrerPolicy: 'no-referrer' })
  },
}
