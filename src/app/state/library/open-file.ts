import { t } from '../../ui/i18n/translate.ts'
import type { Workspace } from '../workspace.ts'

/**
 * Opens `file` as a plan, a run or a trace, detected by content, and returns whether it succeeded. If `verbatim` is
 * true, `name` is not used as a title.
 */
export async function openFile(
  workspace: Workspace,
  file: Blob,
  name: string,
  { verbatim = false } = {},
): Promise<boolean> {
  try {
    await (await import('./import-file.ts')).importFile(workspace, file, name, verbatim)
    return true
  } catch (error) {
    workspace.notices.createErrorReporter(t('common.cannotOpen', { name }))(error)
    return false
  }
}
