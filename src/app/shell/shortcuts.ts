import { isIntercepted, isTyping } from '../components/event-filters.ts'
import { executeCommand } from '../state/commands.ts'
import { applyPendingNames } from '../state/editing/edit-plan.ts'
import type { Workspace } from '../state/workspace.ts'

function handleKeyDown(workspace: Workspace, event: KeyboardEvent): void {
  if (event.isComposing || event.altKey || isIntercepted(workspace, event)) return
  if (event.key === 'Escape') return handleEscape(workspace, event)
  const shortcut = `${event.ctrlKey || event.metaKey ? 'mod+' : ''}${event.shiftKey ? 'shift+' : ''}${event.key?.toLowerCase()}`
  const [id, command] = [...workspace.registry.commands].find(([, { keys }]) => keys?.includes(shortcut)) ?? []
  // Function keys insert no text, so they also work as shortcuts in a text input.
  if (!id || (isTyping(event) && !command?.worksInTextInput && !/^F\d+$/.test(event.key))) return
  event.preventDefault()
  if (isTyping(event)) applyPendingNames(workspace)
  void executeCommand(workspace, id)
}

/** Performs the first that applies: blur the text input, exit presentation mode, or clear the selection. */
function handleEscape({ view }: Workspace, event: KeyboardEvent): void {
  if (isTyping(event)) (event.target as HTMLElement).blur()
  else if (view.state.presenting) view.setPresenting(false)
  else view.selectNodes([])
}

/** Executes the registered commands on their keyboard shortcuts, until `workspace` is disposed. */
export function addShortcutListeners(workspace: Workspace): void {
  const { signal } = workspace
  addEventListener('keydown', (event) => handleKeyDown(workspace, event), { signal })
  // Uses the capture phase, because a menu's trigger button consumes every Enter key and regains focus after each
  // selection.
  addEventListener(
    'keydown',
    (event) => {
      if ((event.ctrlKey || event.metaKey) && (event.target as Element).matches('[aria-haspopup=menu]'))
        handleKeyDown(workspace, event)
    },
    { capture: true, signal },
  )
}
