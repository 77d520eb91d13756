import { proxy, type Remote } from 'comlink'
import { RunHistory } from '../../../core/log/history.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import type { RunListener } from '../../services/workers/run-publisher.ts'
import type { RunWorker } from '../../services/workers/run-worker.ts'
import { t } from '../../ui/i18n/translate.ts'
import type { OpenRun, RunSession } from '../run-session.ts'
import type { Workspace } from '../workspace.ts'
import { replaceActiveRun } from './active-run.ts'
import { IncrementalRunReader } from './incremental-reader.ts'
import { OtherTabs } from './other-tabs.ts'
import { downloadRun } from './run-files.ts'

type RunSource = Omit<OpenRun, 'history' | 'isExternal'>
type RunStarter = (worker: Remote<RunWorker>, listener: RunListener) => Promise<void>

/** Starts a run in this tab's worker with `startInWorker`, and shows it until it ends or is interrupted. */
export async function hostRun(workspace: Workspace, source: RunSource, startInWorker: RunStarter): Promise<void> {
  const { host, server, notices, library } = workspace
  if (host.state.isHosting) return notices.show({ severity: 'error', title: t('runs.inProgress') })
  await host.hostWhile(server.state.connection, () => streamRun(workspace, source, startInWorker))
  await library.refresh()
}

async function streamRun(workspace: Workspace, source: RunSource, startInWorker: RunStarter): Promise<void> {
  const { host, view, notices } = workspace
  let session: RunSession | undefined
  const reader = new IncrementalRunReader((state) => {
    const newEvents = state.events.slice(session?.state.length ?? 0)
    session ??= openHostedSession(workspace, source, state)
    session.publishNewEvents()
    const breakpointEvent = newEvents.find(
      ({ type, node }) => type === 'node_held' && state.findNode(node!)!.phase === 'held',
    )
    if (!breakpointEvent) return
    session.seekToEnd()
    view.revealNode(breakpointEvent.node!)
  })
  const listener: RunListener = {
    onLines: async (text) => void (await reader.push(text)),
    onAskingChange: (isAwaitingInput) => host.setAwaitingInput(isAwaitingInput),
    onSaveError: (errorMessage) =>
      notices.show({
        severity: 'error',
        title: t('runs.saveFailed'),
        lines: [errorMessage],
        action: { label: t('common.downloadIt'), run: () => void downloadRun(workspace) },
      }),
  }
  const worker = workspace.getService('runWorker')
  void worker.expectRun()
  await startInWorker(worker, proxy(listener)).catch(notices.createErrorReporter(t('runs.crashed')))
  await reader
    .finish()
    .catch((error: unknown) => reader.state && notices.createErrorReporter(t('runs.cannotShow'))(error))
  await workspace.getExtension(OtherTabs).syncHostedRuns()
}

function openHostedSession(workspace: Workspace, { layout, draft, planId }: RunSource, state: RunState): RunSession {
  const { host, view, notices, library } = workspace
  const session = workspace.openRun({ history: RunHistory.getShared(state), layout, draft, planId })
  host.setSession(session)
  replaceActiveRun(workspace, session)
  view.setShowing('run')
  // Selecting the same nodes deselects any edge.
  view.selectNodes(view.state.selected)
  notices.clear()
  void library.refresh()
  return session
}
