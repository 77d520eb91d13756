import type { ServerManifest } from '../../../project/server-manifest.ts'
import { fetchFromServer } from '../../../runtime/remote/local-server.ts'
import { t } from '../../ui/i18n/translate.ts'
import type { Workspace } from '../workspace.ts'

/** The token is in `localStorage`, so that all tabs of the server's origin share it. */
const TOKEN_STORAGE_KEY = 'dagscope-token'

/** Moves the token from the URL fragment to `localStorage`. Returns whether the URL had a token. */
export function storeTokenFromUrl(): boolean {
  const token = /^#token=(\w+)$/.exec(location.hash)?.[1]
  if (token === undefined) return false
  localStorage.setItem(TOKEN_STORAGE_KEY, token)
  history.replaceState(null, '', location.pathname)
  return true
}

export function getReconnectHint(): string {
  return t('library.serverStopped')
}

/**
 * Connects with the stored token. Resolves to undefined on a static host, or after a warning if the server is
 * unreachable or rejects the token.
 */
export async function connectToServer(workspace: Workspace): Promise<ServerManifest | undefined> {
  const token = localStorage.getItem(TOKEN_STORAGE_KEY)
  if (token === null) return undefined
  const server = { api: new URL('api/', location.href).href, token }
  const response = await fetchFromServer(server, 'manifest').catch(() => undefined)
  const warningTitle = t('library.serverUnreachable')
  if (!response || response.status === 403) {
    workspace.notices.show({
      severity: 'error',
      lifetime: 'until dismissed',
      title: warningTitle,
      lines: [getReconnectHint()],
    })
    return undefined
  }
  const serverInfo = (await response.json().catch(() => undefined)) as ServerManifest | undefined
  // A different server now uses this origin, so the token is obsolete.
  if (!response.ok || !serverInfo) return void localStorage.removeItem(TOKEN_STORAGE_KEY)
  workspace.notices.dismissWhere(({ title }) => title === warningTitle)
  workspace.server.setConnection({ ...server, tools: serverInfo.tools })
  return serverInfo
}

/** Calls `onConnect` each time this tab has connected with a token that another tab stored. */
export function reconnectOnNewToken(workspace: Workspace, onConnect: () => void): void {
  addEventListener(
    'storage',
    async ({ key }) => {
      if (key === TOKEN_STORAGE_KEY && (await connectToServer(workspace))) onConnect()
    },
    { signal: workspace.signal },
  )
}
