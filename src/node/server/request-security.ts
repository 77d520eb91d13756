import { timingSafeEqual } from 'node:crypto'
import type { MiddlewareHandler } from 'hono'
import { CONTENT_SECURITY_POLICY } from './content-security-policy.ts'

const SECURITY_HEADERS: Readonly<Record<string, string>> = {
  'cache-control': 'no-store',
  // `frame-ancestors` prevents clickjacking of the consent dialog.
  'content-security-policy': `${CONTENT_SECURITY_POLICY}; frame-ancestors 'none'`,
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
}

export const setSecurityHeaders: MiddlewareHandler = (context, next) => {
  for (const [name, value] of Object.entries(SECURITY_HEADERS)) context.header(name, value)
  return next()
}

/** Requires the `Host` header to be `127.0.0.1` or `localhost`, which prevents DNS rebinding. */
export const requireLoopbackHost: MiddlewareHandler = async (context, next) =>
  /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(context.req.header('host') ?? '')
    ? next()
    : context.text('The Host header must be 127.0.0.1 or localhost.', 403)

/** Returns middleware that requires the bearer `token`, and the same origin or no `Origin` (a non-browser client). */
export function requireAuthorization(token: string): MiddlewareHandler {
  const expected = Buffer.from(`Bearer ${token}`)
  return async (context, next) => {
    const { host, origin, authorization = '' } = context.req.header()
    const actual = Buffer.from(authorization)
    const hasValidToken = actual.length === expected.length && timingSafeEqual(actual, expected)
    if (hasValidToken && (origin === undefined || origin === `http://${host}`)) return next()
    return context.text(
      'The token or the Origin header is invalid. Open the URL that dagscope printed at startup.',
      403,
    )
  }
}
