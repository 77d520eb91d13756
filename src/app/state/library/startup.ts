import type { StoredRun } from '../../../project/records.ts'
import { EXAMPLES } from '../../examples/examples.ts'
import { t } from '../../ui/i18n/translate.ts'
import { OtherTabs } from '../runs/other-tabs.ts'
import { openStoredRun } from '../runs/run-files.ts'
import type { Workspace } from '../workspace.ts'
import { Autosave } from './autosave.ts'
import { syncDebugSettings } from './debug-settings-sync.ts'
import { openExample, openStoredPlan } from './open-plan.ts'
import { connectToServer, reconnectOnNewToken, storeTokenFromUrl } from './server-connection.ts'
import { openSharedPlan } from './share-link.ts'
import { recoverStashedPlans } from './stashed-plans.ts'
import { persistTabState, readTabState, type TabState } from './tab-state.ts'

/**
 * Opens the file or link that the page was started with, or else restores the previous state, or else opens the first
 * example.
 */
export async function initializeApp(workspace: Workspace): Promise<void> {
  syncDebugSettings(workspace)
  const tab = readTabState()
  const hasUrlToken = storeTokenFromUrl()
  const [serverInfo] = await Promise.all([
    connectToServer(workspace),
    recoverStashedPlans(workspace.getService('store'))
      .catch(workspace.notices.createErrorReporter(t('library.saveFailed')))
      .then(() => workspace.library.refresh()),
    workspace.getExtension(OtherTabs).watchLocks(),
  ])
  await restorePlan(workspace, tab)
  const isFileShown =
    (serverInfo?.file || tab.file) &&
    (await import('./server-file.ts')
      .then(({ openServerFile }) => openServerFile(workspace, serverInfo, hasUrlToken, tab))
      .catch(
        workspace.notices.createErrorReporter(t('common.cannotOpen', { name: serverInfo?.file ?? tab.file!.path })),
      ))
  workspace.getExtension(Autosave).start()

  const isFileRequested = hasUrlToken && !!isFileShown
  const runId = findRunToRestore(workspace, tab, isFileRequested)
  if (!(await openSharedPlan(workspace)) && runId)
    await openStoredRun(workspace, runId).catch(workspace.notices.createErrorReporter(t('runs.cannotShow')))
  listenForRuns(workspace, isFileRequested || workspace.view.state.showing === 'run')
  reconnectOnNewToken(workspace, () => listenForRuns(workspace, true))
  addEventListener(
    'hashchange',
    () => (location.hash.startsWith('#token=') ? location.reload() : void openSharedPlan(workspace)),
    { signal: workspace.signal },
  )
  persistTabState(workspace)
}

async function restorePlan(workspace: Workspace, tab: TabState): Promise<void> {
  const { plans } = workspace.library.state
  const plan = tab.plan ? plans.find(({ id }) => id === tab.plan) : plans[0]
  const example = EXAMPLES[tab.example ?? -1]
  if (plan) await openStoredPlan(workspace, plan)
  else if (example) openExample(workspace, example.text, tab.plan)
  else openExample(workspace, EXAMPLES[0]!.text)
}

/**
 * Returns the id of the run that `tab` displayed. For a new tab, returns the latest run if it is unfinished. If
 * `isFileRequested`, that run must also be a live run of the file.
 */
function findRunToRestore(workspace: Workspace, tab: TabState, isFileRequested: boolean): string | undefined {
  const { runs } = workspace.library.state
  if (tab.plan) {
    const shownRun = runs.find(({ id }) => id === tab.run)
    const recentRun =
      tab.isHosting && !isUnfinished(shownRun) ? runs.find(({ planId }) => planId === tab.plan) : undefined
    return isFileRequested ? undefined : (recentRun ?? shownRun)?.id
  }
  const [latest] = runs
  if (!latest || latest.sent || !isUnfinished(latest)) return undefined
  const isLiveRunOfFile =
    workspace.host.state.hostedRunIds.has(latest.id) && workspace.saveStatus.isFilePlan(latest.planId ?? '')
  return !isFileRequested || isLiveRunOfFile ? latest.id : undefined
}

function isUnfinished(run: StoredRun | undefined): boolean {
  return run?.status === 'running' || run?.status === 'paused'
}

function listenForRuns(workspace: Workspace, isBusy: boolean): void {
  const server = workspace.server.state.connection
  if (server)
    void import('../runs/poll-incoming-runs.ts').then(({ pollIncomingRuns }) =>
      pollIncomingRuns(workspace, server, isBusy),
    )
}
