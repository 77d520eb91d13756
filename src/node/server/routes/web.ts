import { Hono } from 'hono'
import type { RedactedAccess } from '../../../project/redacted-access.ts'
import { toFailure } from '../../../runtime/thrown.ts'
import type { Access } from '../../../security/access.ts'
import { PAGE_ACCESS_POLICY, type AccessPolicy } from '../../../security/access-policy.ts'
import { createWebClient } from '../../../security/web-client.ts'
import type { ProxiedWebRequest } from '../../../tools/remote/web-proxy.ts'

/**
 * Creates the routes that describe `serverAccess` and proxy the page's HTTP requests. The page can add hosts and
 * secrets, but cannot override those in `serverAccess`.
 */
export function createWebRoutes(serverAccess: Access): Hono {
  const { allowHosts = [], secrets = {} } = serverAccess
  const accessPolicy: AccessPolicy = {
    ...PAGE_ACCESS_POLICY,
    formatSecretHint: (name, host) =>
      Object.hasOwn(secrets, name)
        ? `To allow it, restart dagscope with --secret ${name}=${host}.`
        : PAGE_ACCESS_POLICY.formatSecretHint(name, host),
  }
  return new Hono()
    .get('/api/web', (context) => context.json(redactAccess(serverAccess)))
    .post('/api/web', async (context) => {
      const { url, access, ...requestOptions } = await context.req.json<ProxiedWebRequest>()
      try {
        const sendRequest = createWebClient(
          { allowHosts: [...allowHosts, ...(access.allowHosts ?? [])], secrets: { ...access.secrets, ...secrets } },
          accessPolicy,
        )
        return context.json(await sendRequest({ ...requestOptions, url: new URL(url) }, context.req.raw.signal))
      } catch (error) {
        return context.json(toFailure(error))
      }
    })
}

function redactAccess({ allowHosts = [], secrets = {} }: Access): RedactedAccess {
  return {
    allowHosts,
    secrets: Object.fromEntries(Object.entries(secrets).map(([name, { hosts }]) => [name, { hosts }])),
  }
}
