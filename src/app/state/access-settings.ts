import { PersistentStore } from './persistent-store.ts'

/** A secret as entered in the settings form. `hosts` is the unparsed host list. */
export interface StoredSecret {
  name: string
  value: string
  hosts: string
}

export function parseHostList(text: string): string[] {
  return text.split(/[\s,;，、]+/).filter(Boolean)
}

/** The private hosts that runs may reach, and the named secrets. */
export class AccessSettings extends PersistentStore<{ allowHosts: string; secrets: readonly StoredSecret[] }> {
  constructor(signal: AbortSignal) {
    super('dagscope-access', { allowHosts: '', secrets: [] }, signal)
  }

  setAllowHosts(allowHosts: string): void {
    this.setState({ allowHosts })
  }

  setSecrets(secrets: readonly StoredSecret[]): void {
    this.setState({ secrets })
  }
}
