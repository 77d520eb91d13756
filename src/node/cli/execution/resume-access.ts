import { isIP } from 'node:net'
import { listRemainingCallableSpecs } from '../../../core/log/callable-specs.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import { getSecretNames, listPlannedCalls, type PlannedCall } from '../../../plan/planned-calls.ts'
import type { Access } from '../../../security/access.ts'
import { isHostAllowed, isSecretAllowed, suggestSecretRule } from '../../../security/host-rules.ts'
import { getUnbracketedHostname, isPrivateAddress } from '../../../security/private-address.ts'
import { findBuiltinTool } from '../../../tools/builtin/registry.ts'
import { CommandError } from '../terminal/command-error.ts'
import { quoteShellArg } from '../terminal/output.ts'
import { isInteractiveTerminal } from '../terminal/prompts.ts'

/**
 * Returns the flags that `call` requires and that are not set. On a TTY, `--allow-host` is omitted because the user is
 * prompted.
 */
function listMissingFlags(call: PlannedCall, { allowHosts = [], secrets = {} }: Access): string[] {
  const url = URL.parse(call.url)
  const flags = (getSecretNames(call) ?? [])
    .filter((name) => !Object.hasOwn(secrets, name) || (url && !isSecretAllowed(secrets[name]!.hosts, url)))
    .map((name) => `--secret ${quoteShellArg(name)}=${url ? quoteShellArg(suggestSecretRule(url)) : 'HOST'}`)
  const isPrivate =
    url &&
    (isIP(getUnbracketedHostname(url)) ? isPrivateAddress(getUnbracketedHostname(url)) : url.hostname === 'localhost')
  if (isPrivate && !isHostAllowed(allowHosts, url) && !isInteractiveTerminal())
    flags.push(`--allow-host ${quoteShellArg(url.host)}`)
  return flags
}

/**
 * Throws if `access` would deny a remaining request of `state`, because that failure would end the run permanently.
 * Built-in tools that `userToolNames` overrides are not checked.
 */
export function assertResumeAccess(state: RunState, access: Access, userToolNames: readonly string[]): void {
  if (state.header.mode !== 'real') return
  const calls = listPlannedCalls({
    specs: listRemainingCallableSpecs(state),
    input: state.header.input,
    manualCalls: [],
  })
  const requests = calls.filter(({ tool }) => findBuiltinTool(tool)?.takesUrl && !userToolNames.includes(tool))
  const flags = new Set(requests.flatMap((call) => listMissingFlags(call, access)))
  if (flags.size > 0)
    throw new CommandError(
      `A run file does not record access flags, and the remaining nodes require: ${[...flags].join(' ')}\nNothing was run.`,
    )
}
