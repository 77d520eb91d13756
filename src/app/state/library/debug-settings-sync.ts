import type { StoredDebugSettings } from '../../../project/records.ts'
import { openTabChannel } from '../../services/tab-channel.ts'
import { t } from '../../ui/i18n/translate.ts'
import { syncLivePins } from '../runs/live-pins.ts'
import type { Workspace } from '../workspace.ts'
import { Autosave } from './autosave.ts'

/**
 * Loads and stores the debug settings of each open plan, and sends their changes to the hosted run. Tabs that have the
 * same plan open exchange them too, so that one tab does not overwrite another's changes.
 */
export function syncDebugSettings(workspace: Workspace): void {
  const { host, notices, signal } = workspace
  const store = workspace.getService('store')
  const sendPinsToRun = (settings: StoredDebugSettings): void =>
    void syncLivePins(workspace, settings).catch(notices.createErrorReporter(t('debugger.pinFailed')))
  const sendToOtherTabs = openTabChannel('dagscope-marks', signal, (settings: StoredDebugSettings) => {
    for (const plan of workspace.state.plans) plan.debugSettings.receive(settings)
    sendPinsToRun(settings)
  })
  workspace.observePlans((plan) => {
    const { debugSettings } = plan
    store.getDebugSettings(plan.state.id).then(
      (stored) => debugSettings.receive(stored),
      // If the store is unavailable, there is nothing to load. The error is reported on save.
      () => {},
    )
    debugSettings.onLocalChange((change) => {
      const settings = debugSettings.state
      if (change === 'breakpoints' && host.state.isHosting && workspace.run?.state.planId === settings.planId)
        void workspace.getService('runWorker').setBreakpoints(debugSettings.getActiveBreakpoints())
      if (change === 'pins') sendPinsToRun(settings)
      sendToOtherTabs(settings)
      workspace.getExtension(Autosave).persistExample(plan)
      store.saveDebugSettings(settings).catch(notices.createErrorReporter(t('debugger.saveFailed')))
    })
  })
}
