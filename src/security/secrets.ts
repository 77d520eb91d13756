import type { Access, Secret } from './access.ts'
import { isSecretAllowed, suggestSecretRule } from './host-rules.ts'
import type { ToolError } from '../runtime/tool.ts'
import type { AccessPolicy } from './access-policy.ts'
import { createRequestError } from './http/network.ts'
import { replaceFields, updateQuery } from './http/query-string.ts'
import { addBodyField } from './http/request-body.ts'
import { createEchoPattern } from './secret-echo.ts'

/** A secret's name and its location in the request. The default is a bearer token in the `Authorization` header. */
export interface AuthConfig {
  secret: string
  header?: string
  query?: string
  /** A top-level field of a JSON or form body. */
  body?: string
  /** The authentication scheme that precedes the value in a header, such as `Basic`. */
  scheme?: string
}

/** A shorter value would match unrelated text, so it is redacted only in the response to a request that used it. */
const MIN_DISTINCT_SECRET_LENGTH = 8

interface SecretEntry extends Secret {
  name: string
  echoPattern: RegExp
}

interface RequestParts {
  url: URL
  headers: Record<string, string>
  body: string | undefined
}

/** Validates, inserts and redacts the user's secrets for one request. */
export class RequestSecrets {
  private readonly entries: SecretEntry[]

  constructor(
    secrets: Access['secrets'] = {},
    private readonly auths: readonly AuthConfig[],
    private readonly accessPolicy: AccessPolicy,
  ) {
    this.entries = Object.entries(secrets)
      .map(([name, { value, hosts }]) => ({
        name,
        hosts,
        value: value.trim(),
        echoPattern: createEchoPattern(value.trim()),
      }))
      .filter(
        ({ name, value }) => value.length >= MIN_DISTINCT_SECRET_LENGTH || auths.some(({ secret }) => secret === name),
      )
      // Longest first, because one value may be a substring of another.
      .toSorted((a, b) => b.value.length - a.value.length)
  }

  /** Throws unless every secret in `auths` exists and may be sent to `url`. */
  assertAllowed({ url, body }: { url: URL; body?: string | undefined }): void {
    for (const { secret: name, body: field } of this.auths) {
      if (field && body === undefined) throw createRequestError('auth.body needs params.body, which may be {}.')
      const entry = this.findEntry(name)
      if (!entry) throw this.createAccessError(name, url, `there is no secret ${name}`)
      if (!isSecretAllowed(entry.hosts, url))
        throw this.createAccessError(
          name,
          url,
          `the secret ${name} may be sent only to ${entry.hosts.join(', ') || 'no host'}`,
        )
    }
  }

  /** Throws if `url` contains a secret that is not allowed for its host. A redirect often copies the query string. */
  assertNoLeakInUrl(url: URL): void {
    const leakedEntry = this.entries.find(
      ({ echoPattern, hosts }) => url.href.search(echoPattern) >= 0 && !isSecretAllowed(hosts, url),
    )
    if (leakedEntry)
      throw this.createAccessError(leakedEntry.name, url, `a redirect would send the secret ${leakedEntry.name} there`)
  }

  /** Returns a copy of `request` with the secrets in `auths` that are allowed for its URL. */
  addToRequest(request: RequestParts): RequestParts {
    const [url, headers] = [new URL(request.url), { ...request.headers }]
    let { body } = request
    for (const { secret, header, query, body: field, scheme = header ? '' : 'Bearer' } of this.auths) {
      const { value, hosts } = this.findEntry(secret)!
      if (!isSecretAllowed(hosts, url)) continue
      if (query) updateQuery(url, (encodedQuery) => replaceFields(encodedQuery, { [query]: value }))
      else if (!field) headers[header?.toLowerCase() ?? 'authorization'] = `${scheme} ${value}`.trim()
      // A redirect may have dropped the body.
      else if (body !== undefined)
        body = addBodyField({ text: body, contentType: headers['content-type'] }, field, value)
    }
    return { url, headers, body }
  }

  redact(text: string): string {
    return this.entries.reduce(
      (result, { name, echoPattern }) => result.replace(echoPattern, () => `[secret ${name}]`),
      text,
    )
  }

  private findEntry(name: string): SecretEntry | undefined {
    return this.entries.find((entry) => entry.name === name)
  }

  private createAccessError(name: string, url: URL, cause: string): ToolError {
    const hint = this.accessPolicy.formatSecretHint(name, suggestSecretRule(url))
    return createRequestError(`Nothing was sent to ${url.origin}: ${cause}. ${hint}`)
  }
}
