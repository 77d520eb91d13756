import { getBaseUrl, resolveConnection } from '../../../models/settings.ts'
import { addsNodes, getSecretNames, listPlannedCalls, type PlannedCall } from '../../../plan/planned-calls.ts'
import { findBuiltinTool } from '../../../tools/builtin/registry.ts'
import { listToolHosts } from '../../../tools/builtin/services.ts'
import { getModelSettings } from '../model-settings.ts'
import { listKnownToolNames } from '../tool-list.ts'
import type { Workspace } from '../workspace.ts'
import { getRequiredGrants, type AccessGrants, type PlannedRequest } from './access-grants.ts'
import type { RequiredPermissions } from './required-permissions.ts'

/** The tools, hosts and secrets that a real run would use, as shown in the consent dialog. */
export interface AccessSummary extends AccessGrants {
  tools: string[]
  hosts: string[]
  /** Whether the plan itself specifies URLs, in addition to those in the settings. */
  hasPlanUrls: boolean
  /** Whether a URL or a node is created only at run time. */
  hasDynamicUrls: boolean
  /** The subset of `tools` that the local server runs: user-defined tools and MCP tools. */
  remoteTools: string[]
  /** The ids of the nodes that return a pinned output instead of making a call. */
  pinned: string[]
  missingTools: string[]
  needsModel: boolean
}

/**
 * Returns what a real run would access. `approvedHosts` are the private hosts already allowed for the plan `planId`.
 */
export async function createAccessSummary(
  workspace: Workspace,
  planId: string,
  permissions: RequiredPermissions,
  approvedHosts: readonly string[],
): Promise<AccessSummary> {
  const calls = listPlannedCalls(permissions)
  const mayAddNodes =
    permissions.inheritsNodes ||
    permissions.specs.some(({ onFailure }) => onFailure === 'replan') ||
    calls.some(addsNodes)
  const tools = listCalledTools(calls)
  const requiredTools = permissions.callers
    ? listCalledTools(listPlannedCalls({ ...permissions, specs: permissions.callers, manualCalls: [] }))
    : tools
  const remoteToolNames = new Set(workspace.server.state.connection?.tools.map(({ name }) => name))
  const knownToolNames = new Set(listKnownToolNames(workspace))
  const requests = listPlannedRequests(calls, mayAddNodes)
  const urls = [...requests.map(({ origin }) => origin), ...listModelUrls(workspace, calls, mayAddNodes)]
  const hosts = [
    ...urls.flatMap((url) => (url && URL.canParse(url) ? new URL(url).host : [])),
    ...tools.filter((tool) => !remoteToolNames.has(tool)).flatMap((tool) => listConfiguredHosts(workspace, tool)),
  ]
  return {
    tools,
    hosts: [...new Set(hosts)],
    hasPlanUrls: requests.length > 0,
    hasDynamicUrls: requests.some(({ origin }) => origin === null),
    remoteTools: tools.filter((tool) => remoteToolNames.has(tool)),
    pinned: permissions.pinned,
    missingTools: requiredTools.filter((tool) => !knownToolNames.has(tool)),
    needsModel: !getModelSettings(workspace) && requiredTools.includes('think'),
    ...(await getRequiredGrants(workspace, planId, requests, approvedHosts)),
  }
}

function listCalledTools(calls: readonly PlannedCall[]): string[] {
  return [...new Set(calls.map(({ tool }) => tool))]
}

function listPlannedRequests(calls: readonly PlannedCall[], mayAddNodes: boolean): PlannedRequest[] {
  const requests = calls
    .filter(({ tool }) => findBuiltinTool(tool)?.takesUrl)
    .map((call) => ({
      origin: /^\s*https?:/i.test(call.url) && URL.canParse(call.url) ? new URL(call.url).origin : null,
      secrets: getSecretNames(call),
    }))
  if (mayAddNodes) requests.push({ origin: null, secrets: null })
  return [...new Map(requests.map((request) => [JSON.stringify(request), request])).values()]
}

/** Returns the base URLs of the models in `calls`, or of all configured models if a model is chosen at run time. */
function listModelUrls(workspace: Workspace, calls: readonly PlannedCall[], mayAddNodes: boolean): string[] {
  const settings = getModelSettings(workspace)
  if (!settings) return []
  const names = new Set(calls.filter(({ tool }) => tool === 'think').map((call) => call.getParam('model')))
  if (mayAddNodes || names.has(undefined)) return [settings, ...Object.values(settings.others ?? {})].map(getBaseUrl)
  return [...names].map((name) => getBaseUrl(resolveConnection(settings, name?.toString()).connection))
}

/** Returns the host of the MCP server that the page calls for `tool`, or the service hosts of a built-in tool. */
function listConfiguredHosts(workspace: Workspace, tool: string): string[] {
  const { services, servers } = workspace.toolSettings.state
  const server = servers.find(({ tools }) => tools.some(({ name }) => name === tool))
  return server ? [new URL(server.url).host] : listToolHosts(tool, services)
}

export { createGrantedAccess } from './access-grants.ts'
