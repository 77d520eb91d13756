import { getUnbracketedHostname, isPrivateAddress } from './private-address.ts'

/** A parsed host rule, such as `example.com`, `localhost:8080`, `*.example.com`, `http://example.com` or `*`. */
interface HostRule {
  scheme: string | undefined
  name: string
  /** Whether the rule matches the subdomains of `name`. */
  isWildcard: boolean
  port: number | undefined
}

const HOST_RULE_PATTERN = /^(?:(https?):\/\/)?(\*\.)?(\[[^\]]+\]|[^\s:/@?#*,]+)(?::(\d{1,5}))?\/?$/i
const IP_ADDRESS_PATTERN = /^[\d.]+$|^\[/
const LOCAL_NAME_PATTERN = /^[^.]+$|\.(localhost|local|localdomain|internal|lan|home|home\.arpa)$/

export const ANY_HOST_RULE = '*'

function getHostname({ hostname }: URL): string {
  return hostname.replace(/\.$/, '')
}

function parseRule(text: string): HostRule | undefined {
  const [, scheme, wildcard, name, port] = HOST_RULE_PATTERN.exec(text.trim()) ?? []
  if (!name || !URL.canParse(`http://${name}:${port ?? ''}`)) return undefined
  return {
    scheme: scheme?.toLowerCase(),
    name: getHostname(new URL(`http://${name}`)),
    isWildcard: wildcard !== undefined,
    port: port === undefined ? undefined : Number(port),
  }
}

export function isHostRule(text: string): boolean {
  return parseRule(text) !== undefined
}

/** Whether `text` is valid in `allowHosts`, which accepts `*`. A secret's `hosts` does not. */
export function isAllowHostsEntry(text: string): boolean {
  return text === ANY_HOST_RULE || isHostRule(text)
}

function matchesRule({ scheme, name, isWildcard: wildcard, port }: HostRule, url: URL): boolean {
  return (
    (wildcard ? getHostname(url).endsWith(`.${name}`) : getHostname(url) === name) &&
    (port === undefined || port === Number(url.port || (url.protocol === 'https:' ? 443 : 80))) &&
    (scheme === undefined || url.protocol === `${scheme}:`)
  )
}

function findMatchingRules(url: URL, ruleTexts: readonly string[]): HostRule[] {
  return ruleTexts.flatMap((text) => parseRule(text) ?? []).filter((rule) => matchesRule(rule, url))
}

export function isHostAllowed(rules: readonly string[], url: URL): boolean {
  return rules.includes(ANY_HOST_RULE) || findMatchingRules(url, rules).length > 0
}

/**
 * Whether `rules` allow sending a secret to `url`. The plan controls the scheme, so plain HTTP to a public host
 * requires a rule with an explicit `http://`.
 */
export function isSecretAllowed(rules: readonly string[], url: URL): boolean {
  return findMatchingRules(url, rules).some(({ scheme }) => scheme !== undefined || !isPublicPlaintextUrl(url))
}

/** Returns the host rule that would allow sending a secret to `url`. */
export function suggestSecretRule(url: URL): string {
  return isPublicPlaintextUrl(url) ? url.origin : url.host
}

function isPublicPlaintextUrl(url: URL): boolean {
  const isLocal = IP_ADDRESS_PATTERN.test(url.hostname)
    ? isPrivateAddress(getUnbracketedHostname(url))
    : hasPrivateHostname(url)
  return url.protocol === 'http:' && !isLocal
}

/** Whether the hostname of `url` is an IP literal or a name that public DNS does not serve. Performs no DNS lookup. */
export function hasPrivateHostname(url: URL): boolean {
  return IP_ADDRESS_PATTERN.test(url.hostname) || LOCAL_NAME_PATTERN.test(getHostname(url))
}

/**
 * A browser does not expose DNS results, so any `http:` URL may be private: only a TLS certificate authenticates the
 * host.
 */
export function mayBePrivateInBrowser(url: URL): boolean {
  return url.protocol === 'http:' || hasPrivateHostname(url)
}

const BLOCKED_HOST_PATTERN = /^Nothing was sent to (\S+): it (?:is|may be) a private address/

/** Returns the host that the error `message` of a blocked call asks the user to allow. */
export function parseBlockedHost(message: string): string | undefined {
  const host = BLOCKED_HOST_PATTERN.exec(message)?.[1]
  return host !== undefined && !host.includes('*') && isHostRule(host) ? host : undefined
}
