/** The local server's API URL, ending in a slash, and its bearer token. */
export interface LocalServer {
  api: string
  token: string
}

export function fetchFromServer({ api, token }: LocalServer, path: string, init: RequestInit = {}): Promise<Response> {
  return fetch(api + path, {
    ...init,
    cache: 'no-store',
    headers: { authorization: `Bearer ${token}`, ...init.headers },
  })
}
