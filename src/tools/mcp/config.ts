import { parseJsonText } from '../../formats/shared/json-text.ts'
import { TextError } from '../../formats/shared/parsed-text.ts'
import { isList, isObject, mapValues, type Json, type JsonObject } from '../../plan/values/json.ts'
import { parseHttpUrl } from '../../security/http/network.ts'
import { sanitizeName } from './tool-descriptors.ts'
import { assertNoSandbox, isServerDisabled, readToolFilter, type ToolFilter } from './restrictions.ts'

export interface HttpServerConfig {
  name: string
  url: string
  headers: Record<string, string>
  /** Whether the server uses the legacy HTTP+SSE transport. */
  sse: boolean
  toolFilter?: ToolFilter | undefined
}

export interface StdioServerConfig {
  name: string
  command: string
  args: string[]
  env: Record<string, string>
  envFile: string | undefined
  cwd: string | undefined
  toolFilter?: ToolFilter | undefined
}

/** An invalid entry. It does not prevent the other servers from connecting. */
export interface InvalidServerConfig {
  name: string
  error: string
}

export type McpServerConfig = HttpServerConfig | StdioServerConfig

/** Returns the value of a `${name}` placeholder in the config. */
export type VariableResolver = (name: string) => string | undefined

/** Parses the server entries in an MCP config of Claude Desktop, Claude Code, Cursor, VS Code or a similar client. */
export function readMcpConfig(
  config: string | object,
  resolveVariable: VariableResolver,
): (McpServerConfig | InvalidServerConfig)[] {
  const settings = (typeof config === 'string' ? parseConfigText(config) : config) as Json
  const entries = Object.entries(findServerEntries(settings))
  const prefixes = new Map<string, string>()
  return entries.flatMap(([name, entry]) => {
    if (isServerDisabled(name, entry, settings)) return []
    const conflictingName = prefixes.get(sanitizeName(name))
    if (conflictingName)
      return { name, error: `Its tools would have the same names as those of "${conflictingName}". Rename it.` }
    prefixes.set(sanitizeName(name), name)
    try {
      const fields = isObject(entry) ? entry : {}
      assertNoSandbox(fields)
      return { ...parseServerEntry(name, fields, resolveVariable), toolFilter: readToolFilter(fields) }
    } catch (error) {
      return { name, error: (error as Error).message }
    }
  })
}

function parseConfigText(source: string): unknown {
  const text = source.replace(/^\uFEFF/, '')
  try {
    // A server's README often shows its entry without the outer braces.
    return parseJsonText(/^\s*"/.test(text) ? `{${text}\n}` : text).value
  } catch (error) {
    if (!(error instanceof TextError)) throw error
    // The parser's message quotes the text at the error position, which may be a key.
    const cause = error.message.replace(/(?<=not valid JSON: [a-z ]+?) at [^]*/, '')
    const hint = cause.includes('escape') ? ' Write each backslash in a path twice.' : ''
    // oxlint-disable-next-line preserve-caught-error
    throw new Error(`Line ${text.slice(0, error.offset).split('\n').length}: ${cause.replace(/\.?$/, '.')}${hint}`)
  }
}

function findServerEntries(config: unknown): JsonObject {
  if (isObject(config)) {
    const servers = [config.mcpServers, config.servers, isObject(config.mcp) && config.mcp.servers].find(isObject)
    if (servers) return servers
    if (Object.values(config).some((entry) => isObject(entry) && (entry.command ?? getServerUrl(entry)))) return config
  }
  throw new Error('It lists no servers. Write { "mcpServers": { "NAME": { "command": … or "url": … } } }.')
}

function getServerUrl(entry: JsonObject): Json | undefined {
  return entry.url ?? entry.serverUrl ?? entry.httpUrl
}

function parseServerEntry(name: string, entry: JsonObject, resolveVariable: VariableResolver): McpServerConfig {
  const text = (value: Json, resolve = resolveVariable): string => {
    if (typeof value === 'object') throw new Error('Its command, url, args, env and headers may contain only strings.')
    return expandVariables(String(value), resolve)
  }
  const expandOptional = (value: Json | undefined): string | undefined => (value ? text(value) : undefined)
  const expandRecord = (field: 'env' | 'headers'): Record<string, string> => {
    const rawValue = entry[field] ?? {}
    if (!isObject(rawValue)) throw new Error(`Its "${field}" must be an object of names and values.`)
    return mapValues(rawValue, (value) => text(value ?? ''))
  }
  const rawUrl = getServerUrl(entry)
  if (entry.command) {
    const args = entry.args ?? []
    if (!isList(args)) throw new Error('Its "args" must be a list.')
    const [command, ...commandArgs] = (isList(entry.command) ? entry.command : [entry.command]).map((argument) =>
      text(argument),
    )
    const [envFile, cwd] = [expandOptional(entry.envFile), expandOptional(entry.cwd)]
    const env = expandRecord('env')
    // A bridge such as mcp-remote expands these itself, which keeps keys out of the process list.
    const resolveArgumentVariable: VariableResolver = (variable) =>
      resolveVariable(variable) ?? (Object.hasOwn(env, variable) ? `\${${variable}}` : undefined)
    return {
      name,
      command: command!,
      args: [...commandArgs, ...args.map((argument) => text(argument, resolveArgumentVariable))],
      env,
      envFile,
      cwd,
    }
  }
  if (!rawUrl) throw new Error('It has neither a "command" nor a "url".')
  const url = parseHttpUrl(text(rawUrl))
  if (!url) throw new Error('Its "url" must start with http:// or https://, and contain no user name or password.')
  return { name, url: url.href, headers: expandRecord('headers'), sse: (entry.type ?? entry.transport) === 'sse' }
}

/** Expands `${NAME}`, `${NAME:-default}`, `${env:NAME}` and `${input:id}` in `text`. */
function expandVariables(text: string, resolveVariable: VariableResolver): string {
  return text.replace(
    /\$\{(env:|input:)?([\w./-]+)(?::-([^}]*))?\}/g,
    (placeholder, kind, rawValue: string, defaultValue) => {
      // Inputs cannot be prompted for, so each is read from the environment variable of the same name.
      const name = kind === 'input:' ? rawValue.toUpperCase().replace(/\W/g, '_') : rawValue
      const value = defaultValue === undefined ? resolveVariable(name) : resolveVariable(name) || defaultValue
      if (value === undefined)
        throw new Error(`It uses ${placeholder}, and the environment variable ${name} is not set.`)
      return value
    },
  )
}
