import { EXAMPLES } from '../../examples/examples.ts'
import type { Workspace } from '../workspace.ts'

const STORAGE_KEY = 'dagscope-place'

/** The state that a tab restores after a reload. */
export interface TabState {
  plan?: string
  /** The plan's index in `EXAMPLES`, used while the plan is not stored. */
  example?: number
  run?: string
  /** Whether the tab was hosting a run, which may have started too recently to be recorded in `run`. */
  isHosting?: boolean
  /** The file that the tab saves to. */
  file?: { path: string; backupId: string }
}

export function readTabState(): TabState {
  return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '{}') as TabState
}

export function persistTabState(workspace: Workspace): void {
  let lastJson = ''
  const writeState = (): void => {
    const { isHosting } = workspace.host.state
    const run = isHosting || workspace.view.state.showing === 'run' ? workspace.run?.id : undefined
    const { id: plan, document } = workspace.plan.state
    const example = EXAMPLES.findIndex(({ text }) => text === document.text)
    const { filePlan } = workspace.saveStatus.state
    const file = filePlan ? { path: filePlan.path, backupId: filePlan.backupId } : undefined
    const json = JSON.stringify({ plan, example, run, isHosting, file } satisfies TabState)
    if (json !== lastJson) sessionStorage.setItem(STORAGE_KEY, (lastJson = json))
  }
  workspace.subscribeToAll(writeState)
  writeState()
}
