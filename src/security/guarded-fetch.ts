import { transport } from '#transport'
import type { Access } from './access.ts'
import { isHostAllowed, ANY_HOST_RULE } from './host-rules.ts'
import { toFailure, getErrorMessage } from '../runtime/thrown.ts'
import { ToolError } from '../runtime/tool.ts'
import type { AccessPolicy } from './access-policy.ts'
import { createRequestError, formatRedactedUrl, describeNetworkError, parseHttpUrl } from './http/network.ts'
import { RequestSecrets } from './secrets.ts'
import type { OutgoingRequest } from './transport.ts'
import { readResponse, removeCredentialHeaders } from './web-response.ts'
import type { WebResponse, WebRequest } from './web-client.ts'

/** The same limit as `fetch`. */
const MAX_REDIRECTS = 20
const REDIRECT_STATUSES: readonly number[] = [301, 302, 303, 307, 308]

/** One request in a redirect chain, before secrets are added. */
type Hop = Pick<OutgoingRequest, 'method' | 'headers' | 'body'> & { url: URL }

/** Sends `request` and follows redirects manually, so that the host and secret rules are enforced at every hop. */
export async function sendGuardedRequest(
  request: WebRequest,
  { allowHosts = [], secrets: configuredSecrets }: Access,
  accessPolicy: AccessPolicy,
  signal: AbortSignal,
): Promise<WebResponse> {
  const auths = [request.auth ?? []].flat()
  const secrets = new RequestSecrets(configuredSecrets, auths, accessPolicy)
  // A browser either follows redirects without exposing their targets, or does not follow them.
  const isUnrestricted = auths.length === 0 && (request.isUserConfigured || allowHosts.includes(ANY_HOST_RULE))
  const redirect = transport.isSubjectToCors && isUnrestricted ? 'follow' : 'manual'

  async function sendHop(hop: Hop): Promise<Response> {
    const { url, headers, body } = secrets.addToRequest(hop)
    const outgoingRequest: OutgoingRequest = { method: hop.method, headers, body, redirect, signal }
    assertValidRequest(url, outgoingRequest)
    const trySend = (mayBePrivate: boolean): Promise<Response | undefined> =>
      transport.send(url, outgoingRequest, mayBePrivate).catch((error: unknown) => {
        throw new ToolError(describeNetworkError(url, error), { noEffect: toFailure(error).noEffect })
      })
    const isConfiguredHost = request.isUserConfigured === true && url.host === request.url.host
    const response =
      (await trySend(isConfiguredHost || isHostAllowed(allowHosts, url))) ??
      ((await accessPolicy.confirmHost?.(url.host, signal)) && (await trySend(true)))
    if (response) return response
    const cause = transport.isSubjectToCors
      ? 'it may be a private address, and a browser cannot check'
      : 'it is a private address'
    const redirectNote = hop.url === request.url ? '' : `, to which ${formatRedactedUrl(request.url)} redirects`
    throw createRequestError(
      `Nothing was sent to ${url.host}: ${cause}${redirectNote}. ${accessPolicy.formatHostHint(url.host)}`,
    )
  }

  let isRedirected = false
  try {
    secrets.assertAllowed(request)
    let hop = createFirstHop(request)
    for (let redirectCount = 0; redirectCount <= MAX_REDIRECTS; redirectCount++) {
      const response = await sendHop(hop)
      const location = REDIRECT_STATUSES.includes(response.status) && response.headers.get('location')
      isRedirected ||= Boolean(location) || response.redirected || response.type === 'opaqueredirect'
      if (response.type === 'opaqueredirect') throw createOpaqueRedirectError(hop.url)
      if (!location) return await readResponse(response, hop.method, hop.url, (text) => secrets.redact(text))
      await response.body?.cancel().catch(() => {})
      hop = createNextHop(hop, response.status, location)
      secrets.assertNoLeakInUrl(hop.url)
    }
    throw createRequestError(`${formatRedactedUrl(request.url)} redirects more than ${MAX_REDIRECTS} times.`)
  } catch (error) {
    const { permanent, retryAfterMs, noEffect } = toFailure(error)
    // A server may apply a request and then redirect, so a later hop's failure does not prove `noEffect`.
    throw new ToolError(secrets.redact(getErrorMessage(error)), {
      permanent,
      retryAfterMs,
      noEffect: noEffect && !isRedirected,
    })
  }
}

function createOpaqueRedirectError(url: URL): ToolError {
  return createRequestError(
    `${formatRedactedUrl(url)} redirects, and a browser hides the target, so it was not followed. Use the final URL, or open the page with "dagscope open", which checks each redirect.`,
  )
}

function createFirstHop({ url, method = 'GET', headers, optionalHeaders, body }: WebRequest): Hop {
  const entries = Object.entries({ ...(!transport.isSubjectToCors && optionalHeaders), ...headers })
  return { url, method, body, headers: Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value])) }
}

/** Applies the Fetch standard's redirect rules, and also removes credential-like headers on a cross-origin redirect. */
function createNextHop(
  { url: previousUrl, method, headers: previousHeaders, body }: Hop,
  status: number,
  location: string,
): Hop {
  const url = URL.canParse(location, previousUrl) ? parseHttpUrl(new URL(location, previousUrl).href) : undefined
  if (!url)
    throw createRequestError(
      `${formatRedactedUrl(previousUrl)} redirects to something other than an http:// or https:// URL.`,
    )
  const headers =
    url.origin === previousUrl.origin ? previousHeaders : removeCredentialHeaders(Object.entries(previousHeaders))
  const becomesGet = status === 303 ? method !== 'HEAD' : status <= 302 && method === 'POST'
  if (!becomesGet) return { url, method, headers, body }
  const nonContentHeaders = Object.entries(headers).filter(([name]) => !name.startsWith('content-'))
  return { url, method: 'GET', headers: Object.fromEntries(nonContentHeaders), body: undefined }
}

/** Throws a permanent error for a request that `fetch` would reject, so that it is not retried as a network error. */
function assertValidRequest(url: URL, { method, headers, body }: OutgoingRequest): void {
  if (!parseHttpUrl(url.href))
    throw createRequestError('A URL must start with http:// or https://, and contain no password.')
  for (const [name, value] of Object.entries(headers)) {
    try {
      new Headers().set(name, value)
    } catch {
      throw createRequestError(
        `The header "${name}" contains a line break or another character that HTTP does not allow.`,
      )
    }
  }
  try {
    void new Request(url, { method, body: body === undefined ? body : '' })
  } catch (error) {
    throw createRequestError(getErrorMessage(error))
  }
}
