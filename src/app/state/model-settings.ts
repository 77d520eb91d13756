import { PROVIDER_IDS, type ProviderId } from '../../models/providers.ts'
import { getBaseUrl, type Connection, type ModelSettings } from '../../models/settings.ts'
import { useStoreState, useWorkspace } from './hooks.tsx'
import type { SettingsState } from './settings.ts'
import type { Workspace } from './workspace.ts'

/** A provider id, or `default` for the model that the local server was started with. */
export type ProviderChoice = SettingsState['provider'] | 'default'

export function getProviderChoice({ server, settings }: Workspace): ProviderChoice {
  return server.state.usesDefaultModel ? 'default' : settings.state.provider
}

export function selectProvider({ server, settings }: Workspace, choice: ProviderChoice): void {
  server.setUsesDefaultModel(choice === 'default')
  if (choice !== 'default') settings.setProvider(choice)
}

/** Returns whether the server's API key applies to `provider`. It is used only with the server's own base URL. */
export function usesServerKey({ server, settings }: Workspace, provider: SettingsState['provider']): boolean {
  const { baseUrl, apiKey } = settings.getConnectionFields(provider)
  return provider in server.state.models && !baseUrl.trim() && !apiKey
}

function getProviderConnection(workspace: Workspace, choice: ProviderChoice): Connection {
  const { connection, models } = workspace.server.state
  const via = connection && { api: connection.api, token: connection.token }
  if (choice === 'default') return { ...models[choice], via: via && { ...via, name: choice } }
  const { baseUrl, model, apiKey } = workspace.settings.getConnectionFields(choice)
  const modelFields = { provider: choice === 'custom' ? undefined : choice, model: model.trim() || undefined }
  return usesServerKey(workspace, choice)
    ? { ...models[choice], ...modelFields, via: via && { ...via, name: choice } }
    : { ...modelFields, baseUrl, apiKey: apiKey || undefined, via }
}

export function getModelSettings(workspace: Workspace): ModelSettings | undefined {
  const defaultConnection = getProviderConnection(workspace, getProviderChoice(workspace))
  const isConfigured = (provider: ProviderId): boolean =>
    usesServerKey(workspace, provider) || Object.values(workspace.settings.getConnectionFields(provider)).some(Boolean)
  const others = Object.fromEntries(
    PROVIDER_IDS.filter(isConfigured).map((provider) => [provider, getProviderConnection(workspace, provider)]),
  )
  return getBaseUrl(defaultConnection) ? { ...defaultConnection, others } : undefined
}

/** Returns the name of the default model: the empty string if it is unnamed, or null if no model is configured. */
export function useModelName(): string | null {
  const workspace = useWorkspace()
  useStoreState(workspace.settings, (state) => state)
  useStoreState(workspace.server, (state) => state)
  const model = getModelSettings(workspace)
  return model ? (model.model ?? '') : null
}
