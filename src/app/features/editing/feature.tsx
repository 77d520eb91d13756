import { CommandButton } from '../../components/CommandButton.tsx'
import { applyPendingNames } from '../../state/editing/edit-plan.ts'
import type { Feature } from '../../state/feature.ts'
import { addClipboardListeners } from './clipboard-listeners.ts'
import { EDITING_COMMANDS } from './commands.ts'
import { EditingTools } from './EditingTools.tsx'

export const editingFeature: Feature = {
  commands: EDITING_COMMANDS,
  slots: {
    'canvas.tools': EditingTools,
    'toolbar.desktop': () => (
      <>
        <CommandButton id="undo" />
        <CommandButton id="redo" />
      </>
    ),
  },
  activate(workspace) {
    addClipboardListeners(workspace)
    addEventListener('beforeunload', () => applyPendingNames(workspace), { signal: workspace.signal })
  },
}
