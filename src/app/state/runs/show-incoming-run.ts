import { t } from '../../ui/i18n/translate.ts'
import { isActiveRunLive } from '../visibility.ts'
import type { Workspace } from '../workspace.ts'
import { showRun } from './active-run.ts'
import type { IncomingRun } from './incoming-run.ts'
import { openStoredRun } from './run-files.ts'

/** Opens a newly received run, or only notifies the user if opening it would interrupt them. */
export async function showOrAnnounceRun(workspace: Workspace, { state }: IncomingRun, isBusy: boolean): Promise<void> {
  const { dialog, palette } = workspace.view.state
  const isTyping =
    document.hasFocus() && document.activeElement?.matches('textarea, input:read-write, [contenteditable]')
  const reportOpenError = workspace.notices.createErrorReporter(t('runs.cannotShow'))
  const isPlaying = workspace.run?.state.playback === 'playing'
  if (!(isBusy || dialog || palette || isTyping || isActiveRunLive(workspace) || isPlaying))
    return showRun(workspace, state).catch(reportOpenError)
  workspace.notices.show({
    severity: 'info',
    title: t('runs.received'),
    lines: state.header.plan.name ? [state.header.plan.name] : [],
    action: {
      label: t('common.show'),
      run: () => void openStoredRun(workspace, state.header.id).catch(reportOpenError),
    },
  })
}
