import { ArrowRightToLine, Download, Pause, Play, Square, StepForward, TextCursorInput } from 'lucide-react'
import { toPlanId } from '../../../plan/ids.ts'
import type { WorkspaceServices } from '../../services/services.ts'
import { reportIfTextInvalid } from '../../state/editing/edit-plan.ts'
import type { Command } from '../../state/feature.ts'
import { continueWithEdits } from '../../state/runs/held-edits.ts'
import { startRun } from '../../state/runs/run-commands.ts'
import { downloadRun } from '../../state/runs/run-files.ts'
import { checkHostedRunServer } from '../../state/runs/server-check.ts'
import { getRunOrigin, isPlanShown, isRunPlanShown, isRunShown } from '../../state/visibility.ts'
import type { Workspace } from '../../state/workspace.ts'

function isHosting({ host }: Workspace): boolean {
  return host.state.isHosting
}

function isPaused(workspace: Workspace): boolean {
  return isHosting(workspace) && workspace.run?.log.status === 'paused'
}

/** Run is disabled while another tab's run is shown, where it could be mistaken for Continue and start a second run. */
function canRun(workspace: Workspace): boolean {
  if (isHosting(workspace)) return isPaused(workspace)
  return workspace.view.state.showing === 'plan' || getRunOrigin(workspace) !== 'tab'
}

/** Returns whether the target of Run is visible: the hosted run, or the active plan if no run is hosted. */
function isRunTargetShown(workspace: Workspace): boolean {
  return isHosting(workspace) ? isRunPlanShown(workspace) : isPlanShown(workspace)
}

async function continueRun(
  workspace: Workspace,
  sendCommand: (worker: WorkspaceServices['runWorker']) => Promise<void>,
): Promise<void> {
  if (await checkHostedRunServer(workspace))
    await continueWithEdits(workspace, () => sendCommand(workspace.getService('runWorker')))
}

function runToSelectedNode(workspace: Workspace): Promise<void> {
  const id = workspace.view.state.selected[0]!
  return isHosting(workspace)
    ? continueRun(workspace, (worker) => worker.runTo(id))
    : startRun(workspace, { runTo: toPlanId(id) })
}

export const RUN_COMMANDS: Record<string, Command> = {
  run: {
    label: 'runs.run',
    icon: Play,
    keys: ['mod+enter'],
    worksInTextInput: true,
    isTargetShown: isRunTargetShown,
    isEnabled: canRun,
    perform: (workspace) =>
      isPaused(workspace) ? continueRun(workspace, (worker) => worker.sendCommand('resume')) : startRun(workspace),
  },
  input: {
    label: 'runs.chooseInput',
    icon: TextCursorInput,
    keys: ['i'],
    isTargetShown: isPlanShown,
    isEnabled: (workspace) => !isHosting(workspace),
    perform: (workspace) => reportIfTextInvalid(workspace) || workspace.view.openDialog('input'),
  },
  pause: {
    label: 'runs.pause',
    icon: Pause,
    keys: ['f8'],
    // The canvas bar always shows the hosted run, and neither `pause` nor `stop` starts a call.
    isTargetShown: null,
    isEnabled: (workspace) => isHosting(workspace) && !isPaused(workspace),
    perform: (workspace) => workspace.getService('runWorker').sendCommand('pause'),
  },
  step: {
    label: 'runs.step',
    icon: StepForward,
    keys: ['f10'],
    isTargetShown: isRunPlanShown,
    isEnabled: isPaused,
    perform: (workspace) => continueRun(workspace, (worker) => worker.sendCommand('step')),
  },
  stop: {
    label: 'common.stop',
    icon: Square,
    keys: ['mod+.'],
    worksInTextInput: true,
    isTargetShown: null,
    isEnabled: isHosting,
    perform: (workspace) => workspace.getService('runWorker').sendCommand('stop'),
  },
  runToHere: {
    label: 'runs.runToHere',
    icon: ArrowRightToLine,
    keys: ['shift+f10'],
    isTargetShown: isRunTargetShown,
    isEnabled: (workspace) => workspace.view.state.selected.length > 0 && canRun(workspace),
    perform: runToSelectedNode,
  },
  saveRun: { label: 'runs.saveFile', icon: Download, isTargetShown: isRunShown, perform: downloadRun },
}
