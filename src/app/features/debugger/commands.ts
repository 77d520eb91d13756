import { CircleDot, Columns2, FlaskConical, GitFork } from 'lucide-react'
import { reportIfTextInvalid } from '../../state/editing/edit-plan.ts'
import type { Command } from '../../state/feature.ts'
import { applyTypedPins } from '../../state/runs/held-edits.ts'
import {
  areDebugSettingsShown,
  getRunOrigin,
  isActiveRunLive,
  isRunOfActivePlan,
  isRunPlanShown,
  isRunShown,
} from '../../state/visibility.ts'
import type { Workspace } from '../../state/workspace.ts'

function isImportedTrace(workspace: Workspace): boolean {
  return getRunOrigin(workspace) === 'trace'
}

function hasSelectedNodeAttempts({ run, view }: Workspace): boolean {
  return (run?.log.findNode(view.state.selected[0] ?? '')?.attempts ?? 0) > 0
}

/** A fork of the active plan's run uses its edits and pins, so any typed text is applied first. */
async function openForkDialog(workspace: Workspace): Promise<void> {
  if (isRunOfActivePlan(workspace) && (reportIfTextInvalid(workspace) || !(await applyTypedPins(workspace)))) return
  workspace.view.openDialog('fork')
}

export const DEBUGGER_COMMANDS: Record<string, Command> = {
  breakpoint: {
    label: 'runs.toggleBreakpoint',
    icon: CircleDot,
    keys: ['f9', 'b'],
    isTargetShown: areDebugSettingsShown,
    isEnabled(workspace) {
      const { selected, showing } = workspace.view.state
      return selected.length > 0 && (showing === 'plan' || getRunOrigin(workspace) === 'page')
    },
    perform: ({ plan, view }) => plan.debugSettings.toggleBreakpoint(view.state.selected[0]!, 'before'),
  },
  fork: {
    label: 'runs.fork',
    icon: GitFork,
    isTargetShown: isRunShown,
    isEnabled: (workspace) => !isActiveRunLive(workspace) && !isImportedTrace(workspace),
    perform: openForkDialog,
  },
  solo: {
    label: 'runs.runAlone',
    icon: FlaskConical,
    isTargetShown: isRunPlanShown,
    isEnabled: (workspace) => !isImportedTrace(workspace) && hasSelectedNodeAttempts(workspace),
    perform: ({ view }) => view.openDialog('solo'),
  },
  compare: {
    label: 'runs.compare',
    icon: Columns2,
    isTargetShown: isRunShown,
    isEnabled: (workspace) => !isActiveRunLive(workspace) && workspace.library.state.runs.length > 1,
    perform: ({ view }) => view.openDialog('compare'),
  },
}
