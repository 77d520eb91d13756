import { isObject } from '../../plan/values/json.ts'
import { findNodeId } from './match.ts'
import type { SyntaxEntry } from './syntax-tree.ts'

/** Matches up to the last line that contains a divider, such as `# --- write ---` or `### write`. */
const DIVIDER_LINES_PATTERN = /^[^]*(?:---|===|\*\*\*|##|──)[^\r\n]*/

interface SectionContext {
  /** The entry is the first of its block, or a blank line precedes its comments. */
  startsParagraph: boolean
  /** Undefined if there is no next entry, or if that starts a paragraph with a comment of its own. */
  nextInSection: SyntaxEntry | undefined
}

/**
 * Returns the prefix of `comments`, the lines directly above `entry`, that also applies to the following nodes.
 * Comments with no divider apply to the paragraph that they start, unless they mention this node's id and not the next
 * node's.
 */
export function findSectionComment(
  comments: string,
  entry: SyntaxEntry,
  { startsParagraph, nextInSection }: SectionContext,
): string {
  if (!isObject(entry.valueNode.value)) return ''
  const dividerLines = DIVIDER_LINES_PATTERN.exec(comments)?.[0]
  if (dividerLines || !startsParagraph || !nextInSection) return dividerLines ?? ''
  const words = new Set(comments.match(/[\p{L}\p{M}\p{N}_-]+/gu))
  const isNamed = ({ key, valueNode }: SyntaxEntry): boolean => words.has(findNodeId(valueNode.value) ?? key)
  return isNamed(entry) && !isNamed(nextInSection) ? '' : comments.trimEnd()
}
