import { validateAccess, type Access, type Secret } from '../../../security/access.ts'
import { createWebClient, type WebClient } from '../../../security/web-client.ts'
import { CommandError } from '../terminal/command-error.ts'
import { quoteShellArg } from '../terminal/output.ts'
import { enqueuePrompt, isInteractiveTerminal, promptForConfirmation } from '../terminal/prompts.ts'

export interface AccessFlags {
  allowHost?: string[]
  secret?: string[]
}

export function parseAccessFlags({ allowHost = [], secret = [] }: AccessFlags, env = process.env): Access {
  const secrets = new Map<string, Secret>()
  for (const text of secret) {
    // The error omits a malformed value, because it may be the secret itself.
    const [, name, hosts] = /^([a-z_]\w*)=(.+)$/i.exec(text) ?? []
    if (!name)
      throw new CommandError('--secret takes NAME=HOST[,HOST], with the value in the environment variable NAME.')
    const value = Object.hasOwn(env, name) ? env[name] : undefined
    if (!value) throw new CommandError(`--secret ${name}: set the environment variable ${name} to its value.`)
    if (hosts === value)
      throw new CommandError(`--secret ${name}: the text after = must be a host, not the secret's value.`)
    secrets.set(name, { value, hosts: [...(secrets.get(name)?.hosts ?? []), ...hosts!.split(',')] })
  }
  const access = { allowHosts: allowHost.flatMap((hosts) => hosts.split(',')), secrets: Object.fromEntries(secrets) }
  try {
    validateAccess(access)
  } catch (error) {
    throw new CommandError((error as Error).message)
  }
  return access
}

/** Creates the HTTP client for `flags`. On a TTY, it prompts once for each private host that `flags` does not allow. */
export function createWebClientFromFlags(flags: AccessFlags): WebClient {
  const decisionByHost = new Map<string, boolean>()
  return createWebClient(parseAccessFlags(flags), {
    formatHostHint: (host) => `To allow it, add --allow-host ${quoteShellArg(host)}`,
    formatSecretHint: (name, host) =>
      `To allow it, set ${name} and add --secret ${quoteShellArg(name)}=${quoteShellArg(host)}`,
    confirmHost: (host, signal) =>
      enqueuePrompt(async () => {
        if (isInteractiveTerminal() && !decisionByHost.has(host))
          decisionByHost.set(
            host,
            await promptForConfirmation(`The plan calls ${host}, a private address. Allow it?`, signal),
          )
        return decisionByHost.get(host) === true
      }),
  })
}

/** Formats the access flags as arguments for the suggested `dagscope resume` command. */
export function formatAccessArgs({ allowHost = [], secret = [] }: AccessFlags): string[] {
  return [...allowHost.flatMap((host) => ['--allow-host', host]), ...secret.flatMap((text) => ['--secret', text])]
}
