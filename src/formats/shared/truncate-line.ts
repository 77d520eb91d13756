/** Collapses `text` to one line of at most `maxLength` characters. */
export function truncateLine(text: string, maxLength: number): string {
  const characters = [
    ...text
      .slice(0, 4 * maxLength)
      .replace(/\s+/g, ' ')
      .trim(),
  ]
  return characters.length > maxLength
    ? `${characters
        .slice(0, maxLength - 1)
        .join('')
        .trimEnd()}…`
    : characters.join('')
}
