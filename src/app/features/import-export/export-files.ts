import type { RunState } from '../../../core/log/run-state.ts'
import { createReplayChunks, VIEWER_FILE_NAME } from '../../../formats/html-replay/write.ts'
import { getWriter } from '../../../formats/registry.ts'
import { writeMermaid } from '../../../formats/mermaid/write.ts'
import { PLAN_SCHEMA_FILE_NAME, serializePlanSchema } from '../../../formats/plan/json-schema.ts'
import { readPlan } from '../../../formats/plan/plan-file.ts'
import { PlanError } from '../../../plan/problem.ts'
import { createCommandErrorReporter } from '../../state/commands.ts'
import { reportIfTextInvalid } from '../../state/editing/edit-plan.ts'
import { getPlanTitle } from '../../state/plan-document.ts'
import type { OpenRun } from '../../state/run-session.ts'
import { getShownRun } from '../../state/visibility.ts'
import type { Workspace } from '../../state/workspace.ts'
import { downloadFile, toFileName } from '../../ui/download.ts'
import { t } from '../../ui/i18n/translate.ts'

/**
 * Returns the run's state for export. Throws if its plan contains a literal API key, which runs from older versions
 * may.
 */
function getShareableState({ history: { state } }: OpenRun): RunState {
  const keyProblems = readPlan(state.header.plan).problems.filter(({ code }) => code === 'key_in_plan')
  if (keyProblems.length) throw new PlanError(keyProblems)
  return state
}

export function exportMermaid(workspace: Workspace): void {
  const openRun = getShownRun(workspace)?.state
  const run = openRun?.history.state
  if (!run && reportIfTextInvalid(workspace)) return
  const compiled = run?.compiled ?? workspace.plan.state.checked
  const chart = writeMermaid(compiled, run)
  downloadFile(
    toFileName(
      openRun ? workspace.library.getRunTitle(openRun) : getPlanTitle(workspace.plan.state.document),
      getWriter('mermaid').extension,
    ),
    [chart],
  )
  workspace.notices.show({
    severity: 'info',
    title: t('files.flowchartSaved'),
    action: { label: t('files.copyToo'), run: () => void navigator.clipboard.writeText(chart) },
  })
}

export async function exportReplay(workspace: Workspace): Promise<void> {
  const openRun = workspace.run!.state
  const run = getShareableState(openRun)
  const viewerUrl = new URL(VIEWER_FILE_NAME, document.baseURI).href
  const { default: viewer } = (await import(/* @vite-ignore */ viewerUrl)) as { default: string }
  downloadFile(
    toFileName(workspace.library.getRunTitle(openRun), getWriter('html').extension),
    createReplayChunks(viewer, run, openRun.layout),
  )
  workspace.notices.show({
    severity: 'info',
    title: t('files.replaySaved'),
    lines: [t('files.replayContents')],
  })
}

export async function exportOtlp(
  workspace: Workspace,
  includesContent: boolean,
  openRun: OpenRun = workspace.run!.state,
): Promise<void> {
  const run = includesContent ? getShareableState(openRun) : openRun.history.state
  const { writeOtlp } = await import('../../../formats/otlp/write.ts')
  downloadFile(toFileName(workspace.library.getRunTitle(openRun), getWriter('otlp').extension), [
    writeOtlp(run, { content: includesContent }),
  ])
  if (includesContent) return
  workspace.notices.show({
    severity: 'info',
    title: t('files.traceSaved'),
    action: {
      label: t('files.saveWithContent'),
      run: () => void exportOtlp(workspace, true, openRun).catch(createCommandErrorReporter(workspace, 'exportOtlp')),
    },
  })
}

export function exportSchema(): void {
  downloadFile(PLAN_SCHEMA_FILE_NAME, [serializePlanSchema()])
}
