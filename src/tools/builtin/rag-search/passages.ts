const MAX_PASSAGE_LENGTH = 1000
const MIN_PASSAGE_LENGTH = 300
/**
 * Split points in order of preference: before a heading, between paragraphs, after a sentence, between lines, between
 * words.
 */
const SPLIT_PATTERNS = [/\n(?=#{1,6} )/g, /\n\s*\n/g, /[.!?]\s|[。！？]/g, /\n/g, /[\s，；、]/g]

/** Splits `documentText` into passages of at most `MAX_PASSAGE_LENGTH` characters, for use in a prompt. */
export function splitPassages(documentText: string): string[] {
  const text = documentText.replace(/\r\n?/g, '\n')
  const passages: string[] = []
  for (let start = 0; start < text.length;) {
    const end =
      text.length - start <= MAX_PASSAGE_LENGTH
        ? text.length
        : findSplitIndex(text, start + MIN_PASSAGE_LENGTH, start + MAX_PASSAGE_LENGTH)
    const passage = text.slice(start, end).trim()
    if (passage) passages.push(passage)
    start = end
  }
  return passages
}

function findSplitIndex(text: string, minIndex: number, maxIndex: number): number {
  const range = text.slice(minIndex, maxIndex)
  for (const pattern of SPLIT_PATTERNS) {
    const lastMatch = [...range.matchAll(pattern)].at(-1)
    if (lastMatch) return minIndex + lastMatch.index + lastMatch[0].length
  }
  return /[\uD800-\uDBFF]$/.test(range) ? maxIndex - 1 : maxIndex
}
