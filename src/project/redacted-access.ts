/** The local server's `Access` as it is sent to the page, with the secret values removed. */
export interface RedactedAccess {
  allowHosts: readonly string[]
  secrets: Record<string, { hosts: readonly string[] }>
}
