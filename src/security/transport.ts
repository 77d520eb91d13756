/**
 * The platform's HTTP client. The `#transport` import resolves to `transport-node.ts` or `transport-browser.ts`. A
 * network error has `noEffect: true` if the platform can detect that no request was written to a socket.
 */
export interface Transport {
  readonly isSubjectToCors: boolean
  /** For a URL that the user configured, such as a model's. It has no timeout other than its abort signal. */
  readonly fetch: typeof fetch
  /** Resolves to undefined, without sending, if the address is private and `mayBePrivate` is false. */
  send(url: URL, request: OutgoingRequest, mayBePrivate: boolean): Promise<Response | undefined>
}

export interface OutgoingRequest {
  method: string
  headers: Record<string, string>
  body: string | undefined
  redirect: 'manual' | 'follow'
  signal: AbortSignal
}
