import {
  findProviderByUrl,
  isProviderId,
  PROVIDER_IDS,
  PROVIDERS,
  type Provider,
  type ProviderId,
} from '../../../models/providers.ts'
import { getBaseUrl, type Connection, type ModelSettings } from '../../../models/settings.ts'
import { CommandError } from '../terminal/command-error.ts'

export interface ModelFlags {
  model?: string
  provider?: string
  baseUrl?: string
}

const LOOPBACK_URL_PATTERN = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$)/

function getApiKey(provider: ProviderId | undefined, env: NodeJS.ProcessEnv): string | undefined {
  const variable = provider && (PROVIDERS[provider] as Provider).keyVariable
  return (variable && env[variable]) || undefined
}

/** Returns a connection for each provider whose API key is set in `env`. */
export function getEnvConnections(env: NodeJS.ProcessEnv = process.env): Record<string, Connection> {
  return Object.fromEntries(
    PROVIDER_IDS.filter((provider) => getApiKey(provider, env)).map((provider) => [
      provider,
      { provider, baseUrl: provider === 'openai' ? env.OPENAI_BASE_URL : undefined, apiKey: getApiKey(provider, env) },
    ]),
  )
}

/**
 * Returns the model settings from `flags` and `env`. The API key is selected by URL, so `--base-url` cannot send a
 * provider's key to another provider.
 */
export function parseModelFlags(flags: ModelFlags, env: NodeJS.ProcessEnv = process.env): ModelSettings | undefined {
  const envConnections = getEnvConnections(env)
  const modelArg = flags.model || env.DAGSCOPE_MODEL || undefined
  const suffix = /@([^@]+)$/.exec(modelArg ?? '')?.[1] ?? ''
  const model = isProviderId(suffix) ? modelArg!.slice(0, -suffix.length - 1) : modelArg
  const explicitProvider = flags.provider || (isProviderId(suffix) ? suffix : env.DAGSCOPE_PROVIDER) || undefined
  if (explicitProvider !== undefined && !isProviderId(explicitProvider))
    throw new CommandError(
      `Unknown provider "${explicitProvider}". Choose from ${PROVIDER_IDS.join(', ')}, or pass --base-url.`,
    )
  const baseUrl =
    flags.baseUrl ||
    (explicitProvider === undefined || explicitProvider === 'openai' ? env.OPENAI_BASE_URL : undefined) ||
    undefined
  // If only a model name is set, use the first provider that has an API key.
  const provider =
    explicitProvider ??
    (baseUrl || !model ? undefined : ((Object.keys(envConnections)[0] as ProviderId | undefined) ?? 'openai'))
  const resolvedUrl = getBaseUrl({ baseUrl, provider })
  if (!resolvedUrl) return undefined
  const usesOpenAiKey =
    resolvedUrl === env.OPENAI_BASE_URL ||
    ((provider ?? 'openai') === 'openai' && LOOPBACK_URL_PATTERN.test(resolvedUrl))
  const apiKey = env.DAGSCOPE_API_KEY || getApiKey(usesOpenAiKey ? 'openai' : findProviderByUrl(resolvedUrl), env)
  return { provider, baseUrl, model, apiKey, others: envConnections }
}
