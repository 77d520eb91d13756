import type { WorkerConfig } from '../../services/workers/worker-config.ts'
import { getModelSettings } from '../model-settings.ts'
import { areDebugSettingsShown } from '../visibility.ts'
import type { Workspace } from '../workspace.ts'
import { Consent } from './consent.ts'

export function getRunSetup(workspace: Workspace): WorkerConfig {
  return {
    model: getModelSettings(workspace),
    serverConnection: workspace.server.state.connection,
    access: workspace.getExtension(Consent).grantedAccess,
    tools: workspace.toolSettings.state,
    speed: workspace.host.state.speed,
    breakpoints: areDebugSettingsShown(workspace) ? workspace.plan.debugSettings.getActiveBreakpoints() : [],
  }
}
