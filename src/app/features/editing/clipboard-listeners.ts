import { isIntercepted, isTyping } from '../../components/event-filters.ts'
import { executeCommand } from '../../state/commands.ts'
import type { Workspace } from '../../state/workspace.ts'
import { t } from '../../ui/i18n/translate.ts'
import { pasteText, serializeSelection } from './clipboard.ts'

function handlePaste(workspace: Workspace, event: ClipboardEvent): void {
  const text = event.clipboardData?.getData('text/plain')
  if (text && !isTyping(event) && !isIntercepted(workspace, event))
    pasteText(workspace, text).catch(workspace.notices.createErrorReporter(t('editing.pasteFailed')))
}

function handleCopyOrCut(workspace: Workspace, event: ClipboardEvent): void {
  // A text selection is left to the browser's default handling.
  if (isTyping(event) || isIntercepted(workspace, event) || String(getSelection()) !== '') return
  const text = serializeSelection(workspace)
  if (text === undefined) return
  event.preventDefault()
  event.clipboardData?.setData('text/plain', text)
  if (event.type === 'cut') void executeCommand(workspace, 'remove')
}

export function addClipboardListeners(workspace: Workspace): void {
  const { signal } = workspace
  addEventListener('paste', (event) => handlePaste(workspace, event), { signal })
  for (const type of ['copy', 'cut'] as const)
    addEventListener(type, (event) => handleCopyOrCut(workspace, event), { signal })
}
