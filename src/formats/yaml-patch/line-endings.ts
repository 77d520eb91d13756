const LINE_ENDING_PATTERN = /\r?\n$/

/**
 * Returns the lines of `text` with their endings, and as keys without the ending and trailing comma, which depend on
 * the next entry.
 */
function splitLines(text: string): [lines: string[], keys: string[]] {
  const lines = text.split(/(?<=\n)/)
  return [lines, lines.map((line) => line.replace(/,?(?:\r?\n)?$/, ''))]
}

/** The index of each key that occurs once. A repeated key maps to undefined. */
function indexUniqueKeys(keys: readonly string[]): Map<string, number | undefined> {
  const indexes = new Map<string, number | undefined>()
  for (const [index, key] of keys.entries()) indexes.set(key, indexes.has(key) ? undefined : index)
  return indexes
}

/**
 * Restores the original ending of each line of `patched` that comes from `original`. The patcher attaches a line break
 * to the following entry, so in a file with both LF and CRLF, adding or removing an entry changes the line above. A
 * line is matched if it is unique in both texts, or follows a matched line in both.
 */
export function restoreLineEndings(original: string, patched: string): string {
  if (!original.includes('\r\n') || !/(?<!\r)\n/.test(original)) return patched
  const [originalLines, originalKeys] = splitLines(original)
  const [lines, keys] = splitLines(patched)
  const [originalIndexes, indexes] = [indexUniqueKeys(originalKeys), indexUniqueKeys(keys)]
  let matchedIndex: number | undefined = -1
  for (const [index, key] of keys.entries()) {
    if (matchedIndex !== undefined && originalKeys[matchedIndex + 1] === key) matchedIndex++
    else matchedIndex = indexes.get(key) === undefined ? undefined : originalIndexes.get(key)
    const ending = matchedIndex === undefined ? undefined : LINE_ENDING_PATTERN.exec(originalLines[matchedIndex]!)?.[0]
    if (ending) lines[index] = lines[index]!.replace(LINE_ENDING_PATTERN, ending)
  }
  return lines.join('')
}
