import { statSync } from 'node:fs'
import type { Tools } from '../../../runtime/tool.ts'
import type { SkippedDocument } from '../../../tools/builtin/knowledge/store.ts'
import { BUILTIN_TOOLS } from '../../../tools/builtin/registry.ts'
import { listServiceNames, SERVICE_NAMES, type ServiceName } from '../../../tools/builtin/services.ts'
import { validateServiceUrl } from '../../../tools/builtin/shared/service-url.ts'
import { createAllTools, type KeylessOptions } from '../../../tools/builtins.ts'
import { folderKnowledge } from '../../store/knowledge-directory.ts'
import { CommandError } from '../terminal/command-error.ts'
import { printWarning } from '../terminal/output.ts'

export interface BuiltinToolFlags {
  /** Each item has the form `NAME=URL`. */
  service?: string[]
  knowledge?: string
}

const DEFAULT_KNOWLEDGE_DIRECTORY = 'knowledge'

/** Returns the service URLs and the knowledge base of the built-in tools, from `flags` and `env`. */
export function parseBuiltinToolFlags(flags: BuiltinToolFlags, env: NodeJS.ProcessEnv = process.env): KeylessOptions {
  const services: Partial<Record<ServiceName, string>> = {}
  const setServiceUrl = (name: ServiceName, url: string, source: string): void => {
    const errorMessage = validateServiceUrl(url)
    if (errorMessage) throw new CommandError(`${source}: ${errorMessage}`)
    services[name] = url
  }
  for (const name of SERVICE_NAMES) {
    const variable = `DAGSCOPE_${name.toUpperCase()}_URL`
    if (env[variable]) setServiceUrl(name, env[variable].trim(), variable)
  }
  for (const pair of flags.service ?? []) {
    const name = SERVICE_NAMES.find((serviceName) => pair.startsWith(`${serviceName}=`))
    if (!name) throw new CommandError(`--service takes NAME=URL, where NAME is one of ${SERVICE_NAMES.join(', ')}.`)
    setServiceUrl(name, pair.slice(name.length + 1), `--service ${name}`)
  }
  const directory = flags.knowledge || env.DAGSCOPE_KNOWLEDGE
  if (directory && !statSync(directory, { throwIfNoEntry: false })?.isDirectory())
    throw new CommandError(`The knowledge base ${directory} is not a directory.`)
  const onSkip = ({ error }: SkippedDocument): void => printWarning(`Skipped in the knowledge base: ${error}`)
  return { services, knowledge: folderKnowledge(directory || DEFAULT_KNOWLEDGE_DIRECTORY, { onSkip }) }
}

/**
 * Returns the built-in tools that `flags` or the environment configure. The server proxies them for the page, which
 * otherwise uses its own settings and documents.
 */
export function getConfiguredBuiltinTools(flags: BuiltinToolFlags): Tools {
  const options = parseBuiltinToolFlags(flags)
  const hasKnowledge = Boolean(flags.knowledge || process.env.DAGSCOPE_KNOWLEDGE)
  const tools = createAllTools(options)
  const configuredTools = BUILTIN_TOOLS.filter(
    (tool) => (tool.usesKnowledge && hasKnowledge) || listServiceNames(tool).some((name) => options.services?.[name]),
  )
  return Object.fromEntries(configuredTools.map(({ name }) => [name, tools[name]!]))
}

/** Formats `--mcp`, `--knowledge` and `--service` as arguments for the suggested `dagscope resume` command. */
export function formatToolArgs({ mcp, knowledge, service = [] }: BuiltinToolFlags & { mcp?: string }): string[] {
  const flagEntries = [['mcp', mcp], ['knowledge', knowledge], ...service.map((pair) => ['service', pair])]
  return flagEntries.flatMap(([flag, value]) => (value ? [`--${flag}`, value] : []))
}
