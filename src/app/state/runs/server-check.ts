import { fetchFromServer } from '../../../runtime/remote/local-server.ts'
import { t } from '../../ui/i18n/translate.ts'
import type { Workspace } from '../workspace.ts'

/** Notifies the user and resolves to false if the hosted run is real and its server is unreachable. */
export async function checkHostedRunServer(workspace: Workspace): Promise<boolean> {
  const { server } = workspace.host.state
  if (workspace.run?.log.header.mode !== 'real' || !server) return true
  const response = await fetchFromServer(server, 'manifest').catch(() => undefined)
  if (response?.ok) return true
  workspace.notices.show({
    severity: 'error',
    title: t('runs.serverStopped'),
    lines: [t('runs.serverStoppedHint')],
  })
  return false
}
