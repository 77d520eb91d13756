import type { ProviderId } from '../../models/providers.ts'
import type { Language } from '../ui/i18n/translate.ts'
import { PersistentStore } from './persistent-store.ts'

export interface ConnectionFields {
  baseUrl: string
  model: string
  apiKey: string
}

interface Preferences {
  theme: 'system' | 'light' | 'dark'
  language: Language
  snap: boolean
  minimap: boolean
}

/** The top-level connection fields belong to the `custom` provider. */
export interface SettingsState extends ConnectionFields, Preferences {
  provider: ProviderId | 'custom'
  /** Connection fields by provider, so that switching providers never sends one provider's API key to another. */
  presets: Partial<Record<ProviderId, ConnectionFields>>
}

/** The user's preferences and model connections. */
export class UserSettings extends PersistentStore<SettingsState> {
  constructor(signal: AbortSignal) {
    const defaults: SettingsState = {
      provider: 'custom',
      presets: {},
      baseUrl: '',
      model: '',
      apiKey: '',
      snap: true,
      minimap: false,
      theme: 'system',
      language: navigator.language.startsWith('zh') ? 'zh' : 'en',
    }
    super('dagscope-settings', defaults, signal)
  }

  setPreferences(preferences: Partial<Preferences>): void {
    this.setState(preferences)
  }

  setProvider(provider: SettingsState['provider']): void {
    this.setState({ provider })
  }

  getConnectionFields(provider: SettingsState['provider']): ConnectionFields {
    const fields = provider === 'custom' ? this.state : this.state.presets[provider]
    const { baseUrl = '', model = '', apiKey = '' } = fields ?? {}
    return { baseUrl, model, apiKey }
  }

  setConnectionFields(provider: SettingsState['provider'], updates: Partial<ConnectionFields>): void {
    const fields = { ...this.getConnectionFields(provider), ...updates }
    this.setState(provider === 'custom' ? fields : { presets: { ...this.state.presets, [provider]: fields } })
  }
}
