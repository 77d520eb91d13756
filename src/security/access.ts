import { isAllowHostsEntry, isHostRule } from './host-rules.ts'

export interface Secret {
  value: string
  /** The host rules that `value` may be sent to. It is sent to no other host. */
  hosts: readonly string[]
}

/** The private hosts and secrets that the user permits a plan to use. */
export interface Access {
  /** The private hosts that a plan may call, such as `localhost:8080`. */
  allowHosts?: readonly string[] | undefined
  /** The secrets by name, as referenced by `auth: { secret: NAME }` in a plan. */
  secrets?: Readonly<Record<string, Secret>> | undefined
}

/**
 * Throws a `TypeError` if an entry of `allowHosts` or `secrets` is malformed. The message never includes a secret's
 * value.
 */
export function validateAccess({ allowHosts = [], secrets = {} }: Access): void {
  const expectedFormat = 'a host such as example.com, *.example.com or localhost:8080'
  if (!Array.isArray(allowHosts)) throw new TypeError('allowHosts must be a list of hosts.')
  for (const host of allowHosts)
    if (!isAllowHostsEntry(host)) throw new TypeError(`The allowed host "${host}" is not ${expectedFormat}.`)
  for (const [name, secret] of Object.entries(secrets)) {
    if (!Array.isArray(secret?.hosts)) throw new TypeError(`The secret ${name} must be { value, hosts: [...] }.`)
    if (typeof secret.value !== 'string' || secret.value.trim() === '')
      throw new TypeError(`The secret ${name} has no value.`)
    if (!secret.hosts.every(isHostRule))
      throw new TypeError(`One of the secret ${name}'s hosts is not ${expectedFormat}.`)
  }
}
