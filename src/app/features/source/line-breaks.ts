import type { ChangeSet, Text } from '@codemirror/state'

const LINE_BREAK = /\r\n?|\n/g

/** Converts all line breaks in `text` to LF, because CodeMirror counts each line break as one character. */
export function normalizeLineBreaks(text: string): string {
  return text.replace(LINE_BREAK, '\n')
}

/**
 * Applies `changes` to `text`, of which `document` is the normalized form. Existing line breaks are preserved, and
 * inserted ones match the first line break in `text`.
 */
export function applyChanges(text: string, document: Text, changes: ChangeSet): string {
  const lineBreaks = [...text.matchAll(LINE_BREAK)]
  const toTextOffset = (offset: number): number => {
    const line = document.lineAt(offset)
    const previousBreak = lineBreaks[line.number - 2]
    return (previousBreak ? previousBreak.index + previousBreak[0].length : 0) + offset - line.from
  }
  let result = ''
  let copiedTo = 0
  changes.iterChanges((from, to, _newFrom, _newTo, inserted) => {
    result += text.slice(copiedTo, toTextOffset(from)) + inserted.sliceString(0, undefined, lineBreaks[0]?.[0])
    copiedTo = toTextOffset(to)
  })
  return result + text.slice(copiedTo)
}
