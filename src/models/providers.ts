export interface Provider {
  label: string
  baseUrl: string
  /** The conventional environment variable for the API key. Absent for a local server. */
  keyVariable?: string
  /** Matches the provider's hosts, if it has more than one. */
  hosts?: RegExp
}

export const PROVIDERS = {
  openai: { label: 'OpenAI', baseUrl: 'https://api.openai.com/v1', keyVariable: 'OPENAI_API_KEY' },
  anthropic: { label: 'Anthropic', baseUrl: 'https://api.anthropic.com/v1', keyVariable: 'ANTHROPIC_API_KEY' },
  deepseek: { label: 'DeepSeek', baseUrl: 'https://api.deepseek.com/v1', keyVariable: 'DEEPSEEK_API_KEY' },
  qwen: {
    label: 'Qwen',
    baseUrl: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
    keyVariable: 'DASHSCOPE_API_KEY',
    hosts: /^dashscope(-intl|-us)?\.aliyuncs\.com$/,
  },
  openrouter: { label: 'OpenRouter', baseUrl: 'https://openrouter.ai/api/v1', keyVariable: 'OPENROUTER_API_KEY' },
  ollama: { label: 'Ollama', baseUrl: 'http://localhost:11434/v1' },
  'llama.cpp': { label: 'llama.cpp', baseUrl: 'http://localhost:8080/v1' },
} as const satisfies Record<string, Provider>

export type ProviderId = keyof typeof PROVIDERS

export const PROVIDER_IDS = Object.keys(PROVIDERS) as ProviderId[]

export function isProviderId(name: string): name is ProviderId {
  return Object.hasOwn(PROVIDERS, name)
}

/** Returns the id of the hosted provider that serves `url`, if any. */
export function findProviderByUrl(url: string): ProviderId | undefined {
  const host = URL.canParse(url) ? new URL(url).host : ''
  return PROVIDER_IDS.find((id) => {
    const { baseUrl, hosts, keyVariable }: Provider = PROVIDERS[id]
    return keyVariable && (hosts?.test(host) ?? new URL(baseUrl).host === host)
  })
}
