import type { SyntaxNode, RenderedEntry } from './syntax-tree.ts'
import type { YamlEmitter } from './yaml-emitter.ts'

const COMMENT_OR_COMMA_PATTERN = /#.*|\/\/.*|\/\*[^]*?\*\/|,/g

/**
 * The whitespace and comments around an entry of a flow collection. The remainder of its line and the lines above it
 * belong to the entry.
 */
interface EntryTrivia {
  leading: string
  beforeComma: string
  afterComma: string
}

/** Splits `separator`, the text between two entries, at the comma and at the end of the comma's line. */
function splitSeparator(separator: string): EntryTrivia & { comma: boolean } {
  const tokens = [...separator.matchAll(COMMENT_OR_COMMA_PATTERN)]
  const comma = tokens.find(([token]) => token === ',')?.index ?? -1
  const remainder = separator.slice(comma + 1)
  const afterComma = /^(?:\/\*[^]*?\*\/|[^\r\n])*(?=\r?\n)/.exec(remainder)?.[0] ?? ''
  const beforeComma = separator.slice(0, Math.max(0, comma))
  return { beforeComma, afterComma, leading: remainder.slice(afterComma.length), comma: comma >= 0 }
}

/** Returns the indent of a flow collection's entries, or undefined if they are not on separate lines. */
export function getFlowIndent(emitter: YamlEmitter, { from, entries }: SyntaxNode): string | undefined {
  const before = emitter.text.slice(entries.at(-2)?.valueNode.to ?? from, entries.at(-1)!.from)
  return /\n([ \t]*)$/.exec(before)?.[1]
}

/**
 * Joins `renderedEntries`, each with its comments, inside the original brackets. If `isCopy` is set, comments that
 * belong to the brackets are omitted.
 */
export function joinFlowEntries(
  emitter: YamlEmitter,
  collection: SyntaxNode,
  renderedEntries: readonly RenderedEntry[],
  isCopy = false,
): string {
  const { text } = emitter
  const { entries } = collection
  const ends = [collection.from + 1, ...entries.map((entry) => entry.valueNode.to)]
  const separators = ends.map((end, index) =>
    splitSeparator(text.slice(end, entries[index]?.from ?? collection.to - 1)),
  )
  const triviaByEntry = new Map(
    entries.map((entry, index) => [entry, { ...separators[index + 1]!, leading: separators[index]!.leading }]),
  )
  const [opening, closing] = [separators[0]!, separators.at(-1)!]
  const indent = getFlowIndent(emitter, collection)
  const defaultLeading = indent === undefined ? ' ' : emitter.eol + indent
  const chunks = renderedEntries.map(([original, entry], index) => {
    const trivia = original && triviaByEntry.get(original)
    const keepsLeading = trivia && (/[^ ]/.test(trivia.leading) || (index === 0) === (original === entries[0]))
    const leading = keepsLeading
      ? trivia.leading
      : index === 0 && /^ *$/.test(opening.leading)
        ? opening.leading
        : defaultLeading
    const comma = index < renderedEntries.length - 1 || closing.comma ? ',' : ''
    return [leading + entry + (trivia?.beforeComma ?? '') + comma, trivia?.afterComma ?? ''] as const
  })
  let result = text[collection.from]!
  let comment = isCopy ? '' : opening.afterComma
  const end = (isCopy ? (/\r?\n.*$|^ *$/.exec(closing.leading)?.[0] ?? '') : closing.leading) + text[collection.to - 1]
  for (const [chunk, next] of [...chunks, [end, ''] as const]) {
    // Text that follows a comment on the same line would become part of the comment.
    const needsLineBreak = /#|\/\//.test(comment) && !/^\r?\n/.test(chunk)
    result +=
      comment +
      (needsLineBreak ? emitter.eol + ' '.repeat(collection.from - emitter.getLineStart(collection.from) + 1) : '') +
      chunk
    comment = next
  }
  return result
}
