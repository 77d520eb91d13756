import type { Access } from '../../security/access.ts'
import { isClientErrorStatus, type CallFailure } from '../../runtime/thrown.ts'
import { ToolError } from '../../runtime/tool.ts'
import { fetchFromServer, type LocalServer } from '../../runtime/remote/local-server.ts'
import { PAGE_ACCESS_POLICY } from '../../security/access-policy.ts'
import { createWebClient, type WebClient, type WebResponse, type WebRequest } from '../../security/web-client.ts'

/** A request that the page proxies through the local server. `access` is merged with the server's own access rules. */
export type ProxiedWebRequest = Omit<WebRequest, 'url'> & { url: string; access: Access }

const SERVER_UNREACHABLE_MESSAGE =
  "The dagscope server, which proxies this page's requests, is not responding. Restart it, and open the URL that it prints."

/** Proxies requests through `server` if it is defined, where CORS does not apply and every address can be validated. */
export function createPageWebClient(access: Access, server: LocalServer | undefined): WebClient {
  if (!server) return createWebClient(access, PAGE_ACCESS_POLICY)
  return async (request, signal) => {
    const result = (await fetchFromServer(server, 'web', {
      method: 'POST',
      body: JSON.stringify({ ...request, url: request.url.href, access } satisfies ProxiedWebRequest),
      signal,
    })
      .then((response) =>
        isClientErrorStatus(response.status) ? { error: SERVER_UNREACHABLE_MESSAGE, noEffect: true } : response.json(),
      )
      .catch(() => ({ error: SERVER_UNREACHABLE_MESSAGE, permanent: false }))) as WebResponse | CallFailure
    if ('error' in result) throw new ToolError(result.error, result)
    return result
  }
}
