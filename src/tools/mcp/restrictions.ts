import { getChild, isList, type Json, type JsonObject } from '../../plan/values/json.ts'

/** The allowed and excluded tools of a server, by their unprefixed names. */
export interface ToolFilter {
  /** Absent if all are allowed. */
  allowed?: string[] | undefined
  excluded: string[]
}

/** Each client has its own names for these settings. */
const SANDBOX_SETTINGS = ['sandboxEnabled', 'sandbox']
const ALLOWED_TOOLS_SETTINGS = ['tools', 'includeTools', 'allowedTools', 'enabledTools', 'enabled_tools']
const EXCLUDED_TOOLS_SETTINGS = ['excludeTools', 'disabledTools', 'disabled_tools']

/** Returns whether the server `name` is disabled, in its `entry` or by a server list in `config`. */
export function isServerDisabled(name: string, entry: Json, config: Json): boolean {
  const isSetTo = (setting: string, value: boolean): boolean => String(getChild(entry, setting)) === String(value)
  const mcp = getChild(config, 'mcp')
  const allowed = getChild(mcp, 'allowed')
  const excludedLists = [
    getChild(mcp, 'excluded'),
    getChild(config, 'disabledMcpServers'),
    getChild(config, 'disabledMcpjsonServers'),
  ]
  return (
    isSetTo('disabled', true) ||
    isSetTo('enabled', false) ||
    isSetTo('isActive', false) ||
    (isList(allowed) && !allowed.includes(name)) ||
    excludedLists.some((list) => isList(list) && list.includes(name))
  )
}

/** Throws if `entry` requires a sandbox, because a server trusted only inside one must not start outside it. */
export function assertNoSandbox(entry: JsonObject): void {
  const setting = SANDBOX_SETTINGS.find((name) => entry[name] && entry[name] !== 'false')
  if (setting && !(setting === 'sandbox' && entry.sandboxEnabled === false))
    throw new Error(
      `It sets "${setting}", and dagscope cannot sandbox a server. Run it through a container or another sandbox in "command", or remove the setting.`,
    )
}

/** Returns undefined if `entry` restricts no tool. Throws for a restriction that cannot be applied. */
export function readToolFilter(entry: JsonObject): ToolFilter | undefined {
  const readLists = (settings: readonly string[]): string[][] =>
    settings.flatMap((setting) => {
      const value = entry[setting] ?? undefined
      if (value === undefined) return []
      const names = value === '*' ? [value] : value
      if (isList(names) && names.every((name) => typeof name === 'string' && (name === '*' || !name.includes('*'))))
        return [names as string[]]
      throw new Error(`Its "${setting}" must be a list of exact tool names, or ["*"].`)
    })
  const [firstList, ...otherLists] = readLists(ALLOWED_TOOLS_SETTINGS).filter((names) => !names.includes('*'))
  const allowed = firstList?.filter((name) => otherLists.every((names) => names.includes(name)))
  const excluded = readLists(EXCLUDED_TOOLS_SETTINGS).flat()
  return allowed || excluded.length ? { allowed, excluded } : undefined
}

export function isToolAllowed(name: string, { allowed, excluded }: ToolFilter = { excluded: [] }): boolean {
  return (allowed?.includes(name) ?? true) && !excluded.includes(name) && !excluded.includes('*')
}
