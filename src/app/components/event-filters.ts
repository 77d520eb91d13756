import type { Workspace } from '../state/workspace.ts'

const TEXT_INPUT_SELECTOR = 'input:not([type=range]), textarea, select, [contenteditable], [role=menu]'

/**
 * Returns whether `event` targets a text input. Uses `composedPath`, because an editor that handled the event first may
 * have detached its target.
 */
export function isTyping(event: Event): boolean {
  return event.composedPath().some((target) => target instanceof Element && target.matches(TEXT_INPUT_SELECTOR))
}

/**
 * Returns whether a keyboard or clipboard `event` is already handled, or belongs to a dialog, which may still be
 * loading.
 */
export function isIntercepted(workspace: Workspace, event: Event): boolean {
  const { palette, dialog } = workspace.view.state
  return (
    event.defaultPrevented || palette !== null || dialog !== null || document.querySelector('dialog[open]') !== null
  )
}
