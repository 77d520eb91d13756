import type { IngestUpdate } from '../../../project/ingest-update.ts'
import { fetchFromServer } from '../../../runtime/remote/local-server.ts'
import type { ServerConnection } from '../../../tools/remote/remote-tools.ts'
import { t } from '../../ui/i18n/translate.ts'
import type { Workspace } from '../workspace.ts'
import { updateActiveRun } from './active-run.ts'
import { IncomingRun, type IngestFetch } from './incoming-run.ts'
import { showOrAnnounceRun } from './show-incoming-run.ts'

const HIDDEN_POLL_MS = 1000
/**
 * The sessionStorage key prefix of the last seen version. It persists across reloads, so that a deleted run is not
 * downloaded again.
 */
const SEEN_VERSION_KEY = 'dagscope-seen'

/**
 * Long-polls `server` for runs that programs send, until a request fails. `isBusy` means that the page has just opened
 * a plan or run.
 */
export async function pollIncomingRuns(workspace: Workspace, server: ServerConnection, isBusy: boolean): Promise<void> {
  const incomingRuns = new Map<string, IncomingRun>()
  const fetchPath: IngestFetch = (path, signal) =>
    fetchFromServer(server, `incoming${path}`, { signal: signal ?? null })
  const versionKey = `${SEEN_VERSION_KEY}-${server.token}`
  for (let isFirstPoll = true; !workspace.signal.aborted; isFirstPoll = false) {
    const updates = await fetchIngestUpdates(fetchPath, Number(sessionStorage.getItem(versionKey)), isFirstPoll).catch(
      () => null,
    )
    if (!updates) return workspace.host.setIncomingRunIds([])
    workspace.host.setIncomingRunIds([...workspace.host.state.incomingRunIds, ...updates.live])
    const ids = new Set([...(isFirstPoll ? updates.live : []), ...updates.changed])
    let newest: IncomingRun | undefined
    for (const id of ids) {
      const incomingRun = incomingRuns.get(id) ?? new IncomingRun(workspace, id, fetchPath)
      const isNew = !incomingRuns.has(id)
      incomingRuns.set(id, incomingRun)
      if (
        !(await incomingRun.fetchNewLines().catch(workspace.notices.createErrorReporter(t('runs.incomingUnreadable'))))
      )
        continue
      if (!(await updateActiveRun(workspace, incomingRun.state)) && isNew) newest = incomingRun
    }
    if (ids.size > 0) await workspace.library.refresh()
    if (newest) await showOrAnnounceRun(workspace, newest, isFirstPoll && isBusy)
    for (const id of incomingRuns.keys()) if (!updates.live.includes(id)) incomingRuns.delete(id)
    workspace.host.setIncomingRunIds([...incomingRuns.values()].map(({ storedId }) => storedId))
    sessionStorage.setItem(versionKey, String(updates.version))
  }
}

/**
 * Fetches the updates after `afterVersion`. Only a visible tab long-polls, because a browser shares six connections per
 * server among all tabs.
 */
async function fetchIngestUpdates(
  fetchPath: IngestFetch,
  afterVersion: number,
  skipWait: boolean,
): Promise<IngestUpdate> {
  const controller = new AbortController()
  const abortPoll = (): void => controller.abort()
  document.addEventListener('visibilitychange', abortPoll)
  try {
    if (document.hidden && !skipWait) await new Promise((resolve) => setTimeout(resolve, HIDDEN_POLL_MS))
    const waitParam = skipWait || document.hidden ? '' : '&wait'
    return await (await fetchPath(`?after=${afterVersion}${waitParam}`, controller.signal)).json()
  } catch (error) {
    if (controller.signal.aborted) return await fetchIngestUpdates(fetchPath, afterVersion, true)
    throw error
  } finally {
    document.removeEventListener('visibilitychange', abortPoll)
  }
}
