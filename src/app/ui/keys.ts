import type { KeyboardEvent } from 'react'

/** Returns whether the key is Enter outside IME composition. Safari signals composition only by `keyCode` 229. */
export function isEnterKey({ key, nativeEvent, keyCode }: KeyboardEvent): boolean {
  return key === 'Enter' && !nativeEvent.isComposing && keyCode !== 229
}

/** Formats a shortcut such as `mod+k` for the user's platform. */
export function formatShortcut(shortcut: string | undefined): string | undefined {
  const modifier = /Mac|iPhone|iPad/.test(navigator.platform) ? '⌘' : 'Ctrl'
  const parts = shortcut?.split('+').map((part) => (part === 'mod' ? modifier : part[0]!.toUpperCase() + part.slice(1)))
  return parts?.join('+')
}
