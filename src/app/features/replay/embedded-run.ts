import { RunHistory } from '../../../core/log/history.ts'
import { readRun } from '../../../formats/run-file/run-file.ts'
import { resolveLayout } from '../../state/compute-layout.ts'
import type { Workspace } from '../../state/workspace.ts'

function readEmbeddedText(elementId: string): string {
  return document.getElementById(elementId)!.textContent
}

export function readEmbeddedRunFile(): string {
  return readEmbeddedText('run')
}

/** Opens and shows the run that is embedded in an exported HTML replay. */
export async function openEmbeddedRun(workspace: Workspace): Promise<void> {
  const state = readRun(readEmbeddedRunFile())
  const layout = await resolveLayout(
    workspace,
    { layout: JSON.parse(readEmbeddedText('layout')) },
    state.compiled.graph,
  )
  workspace.activateRun(workspace.openRun({ history: new RunHistory(state), layout, draft: null, planId: null }))
  workspace.view.reset('run')
  document.title = [state.header.plan.name, 'dagscope'].filter(Boolean).join(' · ')
}
