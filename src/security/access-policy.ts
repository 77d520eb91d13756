/** How the user grants access in the current environment. Each access error ends with one of its hints. */
export interface AccessPolicy {
  formatHostHint(host: string): string
  formatSecretHint(name: string, host: string): string
  /** Asks the user whether the private `host` may be called. */
  confirmHost?(host: string, signal: AbortSignal): Promise<boolean>
}

export const LIBRARY_ACCESS_POLICY: AccessPolicy = {
  formatHostHint: (host) => `To allow it, pass the option allowHosts: ['${host}'].`,
  formatSecretHint: (name, host) => `To allow it, pass the option secrets: { ${name}: { value, hosts: ['${host}'] } }.`,
}

export const PAGE_ACCESS_POLICY: AccessPolicy = {
  formatHostHint: () => 'To allow it, run the plan again and agree when asked, or add it under Settings → Access.',
  formatSecretHint: (name, host) => `To allow it, give ${name} the host ${host} under Settings → Access.`,
}
