/** Matches only loopback URLs, so that a run is never sent to another machine. */
export const PAGE_ADDRESS_PATTERN: RegExp = /^(http:\/\/(?:127\.0\.0\.1|localhost)(?::\d{1,5})?)\/?#token=(\w+)$/
export const PAGE_ADDRESS_HINT = 'the full URL that dagscope printed: http://127.0.0.1:PORT/#token=TOKEN'

export interface PageAddress {
  url: URL
  token: string
}

export function parsePageAddress(address: string): PageAddress {
  const [, origin, token] = PAGE_ADDRESS_PATTERN.exec(address) ?? []
  if (!token) throw new TypeError(`The page option must be ${PAGE_ADDRESS_HINT}`)
  return { url: new URL(origin!), token }
}
