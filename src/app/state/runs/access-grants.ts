import type { Access } from '../../../security/access.ts'
import {
  hasPrivateHostname,
  isAllowHostsEntry,
  isHostRule,
  isSecretAllowed,
  mayBePrivateInBrowser,
  parseBlockedHost,
  suggestSecretRule,
} from '../../../security/host-rules.ts'
import { parseHostList, type AccessSettings } from '../access-settings.ts'
import type { Workspace } from '../workspace.ts'

/** The origin and the secret names of a request in the plan. A field is null if it is known only at run time. */
export interface PlannedRequest {
  origin: string | null
  secrets: string[] | null
}

interface SecretUse {
  name: string
  /** The destination host, or all of the secret's allowed hosts if the destination is known only at run time. */
  hosts: readonly string[]
  error?: 'missing' | 'host'
}

/** The private hosts and secrets that the user's consent grants to a plan, in addition to public hosts. */
export interface AccessGrants {
  privateHosts: string[]
  secrets: SecretUse[]
}

export async function getRequiredGrants(
  workspace: Workspace,
  planId: string,
  requests: readonly PlannedRequest[],
  approvedHosts: readonly string[],
): Promise<AccessGrants> {
  const requiresConsent = workspace.server.state.connection ? hasPrivateHostname : mayBePrivateInBrowser
  const privateUrls = requests.flatMap(({ origin }) => (origin ? new URL(origin) : [])).filter(requiresConsent)
  return {
    privateHosts: [
      ...new Set([...privateUrls.map(({ host }) => host), ...approvedHosts, ...listBlockedHosts(workspace, planId)]),
    ].toSorted(),
    secrets: await listSecretUses(workspace, requests),
  }
}

export function createGrantedAccess(workspace: Workspace, { privateHosts }: AccessGrants): Access {
  const { allowHosts, secrets } = parseAccessSettings(workspace.access)
  return { allowHosts: [...allowHosts, ...privateHosts], secrets }
}

/** Returns the private hosts that were blocked at run time in the active run of the plan `planId`. */
function listBlockedHosts(workspace: Workspace, planId: string): string[] {
  const { run } = workspace
  if (!run || (run.state.planId ?? run.id) !== planId) return []
  return run.log.events.flatMap((event) => (event.type === 'attempt_failed' && parseBlockedHost(event.error)) || [])
}

async function listSecretUses(workspace: Workspace, requests: readonly PlannedRequest[]): Promise<SecretUse[]> {
  if (requests.every(({ secrets }) => secrets?.length === 0)) return []
  const secretsByName = new Map(
    Object.entries({
      ...parseAccessSettings(workspace.access).secrets,
      ...(await workspace.server.fetchAccess()).secrets,
    }),
  )
  const uses = requests.flatMap(({ origin, secrets }) =>
    (secrets ?? [...secretsByName.keys()]).map((name): SecretUse => {
      const allowedHosts = secretsByName.get(name)?.hosts
      const url = secrets && origin ? new URL(origin) : undefined
      const hosts = url ? [suggestSecretRule(url)] : (allowedHosts ?? [])
      if (!allowedHosts) return { name, hosts, error: 'missing' }
      return url && !isSecretAllowed(allowedHosts, url) ? { name, hosts, error: 'host' } : { name, hosts }
    }),
  )
  return [...new Map(uses.map((use) => [JSON.stringify(use), use])).values()]
}

/** Returns the parsed settings, without incomplete entries. If two secrets have the same name, the first wins. */
function parseAccessSettings(settings: AccessSettings): Required<Access> & { allowHosts: string[] } {
  const { allowHosts, secrets } = settings.state
  const completeSecrets = secrets.filter(({ name, value }) => name.trim() && value.trim()).toReversed()
  return {
    allowHosts: parseHostList(allowHosts).filter(isAllowHostsEntry),
    secrets: Object.fromEntries(
      completeSecrets.map(({ name, value, hosts }) => [
        name.trim(),
        { value, hosts: parseHostList(hosts).filter(isHostRule) },
      ]),
    ),
  }
}
