/** Replaces leading comment lines and an enclosing code fence with spaces, so that offsets in `text` are preserved. */
export function blankCommentsAndFence(text: string): string {
  const [opening] = /^(?:\s*(?:#|\/\/|```).*)*/.exec(text)!
  if (!opening) return text
  const end = opening.includes('```') && text.trimEnd().endsWith('\n```') ? text.lastIndexOf('```') : undefined
  return opening.replace(/./g, ' ') + text.slice(opening.length, end)
}
