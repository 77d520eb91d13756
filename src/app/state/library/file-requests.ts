import { fetchFromServer } from '../../../runtime/remote/local-server.ts'
import { t } from '../../ui/i18n/translate.ts'
import type { Workspace } from '../workspace.ts'
import { getReconnectHint } from './server-connection.ts'

const REQUEST_TIMEOUT_MS = 20_000

/** Sends a request to `/api/file`. Throws if the server is unreachable or rejects the token. */
export async function requestFile(workspace: Workspace, init: RequestInit = {}): Promise<Response> {
  const server = workspace.server.state.connection
  const response = server && (await fetchFromServer(server, 'file', init).catch(() => undefined))
  if (!response || response.status === 403) throw new Error(getReconnectHint())
  return response
}

/** Returns the absolute path from the `dagscope-path` header, or undefined if the served file is not on disk. */
export function getFilePath({ headers }: Response): string | undefined {
  const path = headers.get('dagscope-path')
  return path === null ? undefined : decodeURIComponent(path)
}

async function requestPath(workspace: Workspace, path: string, init: RequestInit): Promise<Response> {
  const response = await requestFile(workspace, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) })
  if (getFilePath(response) !== path) throw new Error(t('library.serverRestarted', { path }))
  if (response.status === 404) throw new Error(t('library.fileMissing', { path }))
  if (!response.ok && response.status !== 304 && response.status !== 412) throw new Error(await response.text())
  return response
}

/** Reads the file at `path`. Resolves to undefined if its ETag still equals `etag`. */
export async function readChangedFile(
  workspace: Workspace,
  path: string,
  etag: string,
): Promise<{ bytes: Uint8Array; etag: string } | undefined> {
  const response = await requestPath(workspace, path, { headers: { 'if-none-match': etag } })
  return response.ok ? { bytes: await response.bytes(), etag: response.headers.get('etag')! } : undefined
}

/**
 * Writes `text` to `path` if the file's ETag equals `etag`. Resolves to the new ETag, or to undefined on a mismatch.
 */
export async function writeFile(
  workspace: Workspace,
  path: string,
  etag: string,
  text: string,
): Promise<string | undefined> {
  const headers = { 'if-match': etag, 'dagscope-path': encodeURIComponent(path) }
  const response = await requestPath(workspace, path, { method: 'PUT', headers, body: text })
  return response.ok ? response.headers.get('etag')! : undefined
}
