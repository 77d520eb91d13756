import { validateAccess, type Access } from './access.ts'
import { LIBRARY_ACCESS_POLICY, type AccessPolicy } from './access-policy.ts'
import type { AuthConfig } from './secrets.ts'

export interface WebRequest {
  url: URL
  method?: string | undefined
  headers?: Record<string, string> | undefined
  /** Omitted in a browser, where each would require the server's CORS permission. */
  optionalHeaders?: Record<string, string> | undefined
  body?: string | undefined
  auth?: AuthConfig | readonly AuthConfig[] | undefined
  /** True if the user configured `url`, which may then be private. Never set for a URL from a plan. */
  isUserConfigured?: boolean | undefined
}

export interface WebResponse {
  status: number
  /** By lowercase name, excluding credential headers. */
  headers: Record<string, string>
  /** The final URL, after any redirects. */
  url: string
  /** Null for binary data. */
  text: string | null
}

/** Sends every HTTP request of the built-in tools. Rejects with a `ToolError` for any status other than 2xx. */
export type WebClient = (request: WebRequest, signal: AbortSignal) => Promise<WebResponse>

export interface WebClientOptions extends Access {
  /** Overrides `allowHosts` and `secrets`. */
  web?: WebClient | undefined
}

/** Throws if `allowHosts` or `secrets` is malformed. The network modules are imported on the first request. */
export function createWebClient(
  { allowHosts, secrets }: Access = {},
  accessPolicy: AccessPolicy = LIBRARY_ACCESS_POLICY,
): WebClient {
  validateAccess({ allowHosts, secrets })
  return async (request, signal) =>
    (await import('./guarded-fetch.ts')).sendGuardedRequest(request, { allowHosts, secrets }, accessPolicy, signal)
}

export function resolveWebClient(options: WebClientOptions): WebClient {
  return options.web ?? createWebClient(options)
}
