import type { SyntaxEntry, SyntaxNode, RenderedEntry } from './syntax-tree.ts'
import type { YamlEmitter } from './yaml-emitter.ts'
import { findSectionComment } from './section-comment.ts'

/** The line range of an entry, including its comments: those directly above it, on its line, and indented below it. */
interface EntryLines {
  from: number
  to: number
  /** The text since the previous entry: a line break, blank lines and standalone comments. */
  gap: string
}

export interface BlockLayout {
  lines: Map<SyntaxEntry, EntryLines>
  indent: string
  from: number
  to: number
  /** Whether the block starts on the same line as a sequence dash. */
  compact: boolean
}

/**
 * Returns the line ranges of a block collection. If `hasFileHeader` is set, the comments above the first entry belong
 * to the file, not to that entry.
 */
export function parseBlockLayout(emitter: YamlEmitter, { entries }: SyntaxNode, hasFileHeader: boolean): BlockLayout {
  const { text } = emitter
  const first = entries[0]!.from
  const indent = ' '.repeat(first - emitter.getLineStart(first))
  const compact = text.slice(first - indent.length, first).trim() !== ''
  const trailingTextPattern = new RegExp(String.raw`[^\r\n]*(?:\r?\n {${indent.length + 1},}#[^\r\n]*)*`, 'y')
  const lines = new Map<SyntaxEntry, EntryLines>()
  let end: number | undefined
  for (const entry of entries) {
    let from = compact && end === undefined ? first : emitter.getLineStart(entry.from)
    while (from > 0 && (end !== undefined || !(hasFileHeader || compact))) {
      const previousLineStart = emitter.getLineStart(from - 1)
      if (previousLineStart <= (end ?? -1) || !/^\s*#/.test(text.slice(previousLineStart, from))) break
      from = previousLineStart
    }
    const gap = text.slice(end ?? from, from)
    trailingTextPattern.lastIndex = entry.valueNode.to
    end = trailingTextPattern.lastIndex + trailingTextPattern.exec(text)![0].length
    lines.set(entry, { from, to: end, gap })
  }
  return { lines, indent, compact, from: lines.get(entries[0]!)!.from, to: end! }
}

const BLANK_LINE_PATTERN = /\n\s*\n/

/**
 * Joins `renderedEntries` into a block. Standalone comments and section comments are preserved even if the following
 * entry is removed. The comments of `regrouped` entries have moved with them into a new group.
 */
export function joinBlockEntries(
  emitter: YamlEmitter,
  block: BlockLayout,
  renderedEntries: readonly RenderedEntry[],
  regrouped: ReadonlySet<SyntaxEntry | undefined>,
): string {
  const retainedEntries = new Set(renderedEntries.map(([original]) => original))
  const gaps = new Map<SyntaxEntry | undefined, string>()
  const blankLineFlags = [...block.lines.values()].slice(1).map(({ gap }) => BLANK_LINE_PATTERN.test(gap))
  const defaultGap = emitter.eol.repeat(blankLineFlags.filter(Boolean).length * 2 > blankLineFlags.length ? 2 : 1)
  let detachedComments = ''
  const entries = [...block.lines.keys()]
  const getComments = (entry: SyntaxEntry): string => emitter.text.slice(block.lines.get(entry)!.from, entry.from)
  for (const [index, entry] of entries.entries()) {
    const { gap } = block.lines.get(entry)!
    if (retainedEntries.has(entry)) {
      gaps.set(entry, detachedComments + (gap || defaultGap))
      detachedComments = ''
      continue
    }
    const next = entries[index + 1]
    const sectionComment = regrouped.has(entry)
      ? ''
      : findSectionComment(getComments(entry), entry, {
          startsParagraph: index === 0 || BLANK_LINE_PATTERN.test(gap),
          nextInSection:
            next && !(BLANK_LINE_PATTERN.test(block.lines.get(next)!.gap) && getComments(next).trim())
              ? next
              : undefined,
        })
    detachedComments += sectionComment ? (gap || emitter.eol) + sectionComment : gap.trimEnd()
  }
  const joined =
    renderedEntries.map(([original, text]) => (gaps.get(original) ?? defaultGap) + text).join('') + detachedComments
  return joined.replace(block.compact ? /^\s+/ : /^\s*\n/, '')
}
