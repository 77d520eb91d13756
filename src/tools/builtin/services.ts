import { BUILTIN_TOOLS, findBuiltinTool, type RegisteredTool } from './registry.ts'
import type { BuiltinTool } from './shared/builtin-tool.ts'
import { resolveServiceUrl } from './shared/service-url.ts'

type ToolServiceName<Tool> = Tool extends { services?: infer ToolServices } ? keyof ToolServices : never

export type ServiceName = ToolServiceName<RegisteredTool>

/** The service URLs that the user configured. */
export type Services = { readonly [Name in ServiceName]?: string | undefined }

export function listServiceNames({ services = {} }: BuiltinTool): ServiceName[] {
  return Object.keys(services) as ServiceName[]
}

export const SERVICE_NAMES: readonly ServiceName[] = [...new Set(BUILTIN_TOOLS.flatMap(listServiceNames))]

/** Returns the hosts that `toolName` contacts, with `*` in place of the language. Empty if it uses no service. */
export function listToolHosts(toolName: string, serviceUrls: Services): string[] {
  const tool = findBuiltinTool(toolName)
  if (!tool?.services) return []
  return Object.entries(tool.services)
    .filter(([, { replacedBy }]) => !replacedBy || !resolveServiceUrl(tool, replacedBy, serviceUrls))
    .map(([name]) => resolveServiceUrl(tool, name, serviceUrls).replaceAll('{language}', '*'))
    .flatMap((url) => /\/\/([^/?#]+)/.exec(url)?.[1] ?? [])
}
