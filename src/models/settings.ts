import { getOwn } from '../plan/values/json.ts'
import { isProviderId, PROVIDERS, type ProviderId } from './providers.ts'

/** The settings of one model server. Requires `provider`, `baseUrl`, or both. */
export interface Connection {
  /**
   * A preset that supplies the default `baseUrl`. If absent, any URL but Anthropic's is treated as OpenAI-compatible.
   */
  provider?: ProviderId | undefined
  /** The API URL including the version, as in `http://localhost:11434/v1`. */
  baseUrl?: string | undefined
  /** The default model, for calls that specify none. A single-model server ignores it. */
  model?: string | undefined
  apiKey?: string | undefined
  /** Proxies calls through the local server, which uses its own connection `name` and key, or else this connection. */
  via?: { api: string; token: string; name?: string | undefined } | undefined
}

export interface ModelSettings extends Connection {
  /** Additional connections, by name. A node selects one with `model: MODEL@NAME`. */
  others?: Readonly<Record<string, Connection>> | undefined
}

export function getBaseUrl({ baseUrl, provider }: Connection): string {
  return baseUrl?.trim() || (provider ? PROVIDERS[provider].baseUrl : '')
}

/**
 * Resolves a node's `model` to a connection. A plan specifies a connection name and never a URL, so it cannot send a
 * key to another host. `missing` is set if `model` names a provider that is not configured.
 */
export function resolveConnection(
  { others, ...defaultConnection }: ModelSettings,
  model: string | undefined,
): { connection: Connection; missing?: ProviderId } {
  const [, name = '', suffix = ''] = /^(.*)@([^@]+)$/.exec(model ?? '') ?? []
  const namedConnection =
    getOwn(others, suffix) ?? (suffix === defaultConnection.provider ? defaultConnection : undefined)
  if (namedConnection) return { connection: { ...namedConnection, model: name || namedConnection.model } }
  return {
    connection: { ...defaultConnection, model: model ?? defaultConnection.model },
    ...(isProviderId(suffix) && { missing: suffix }),
  }
}
