import { importPlan } from '../../plan/import-plan.ts'
import { findField } from '../shared/parsed-text.ts'
import { parseBlockLayout, type BlockLayout } from './block-collection.ts'
import { restoreLineEndings } from './line-endings.ts'
import { parseSyntaxTree } from './syntax-tree.ts'
import { YamlEmitter } from './yaml-emitter.ts'

/** Returns the block of top-level nodes in `text`, if they are a block sequence. */
function findNodeBlock(text: string): [BlockLayout, YamlEmitter] | undefined {
  const outline = parseSyntaxTree(text)
  if (!outline) return undefined
  const { root } = outline
  const [key] = importPlan(root.value).getSourcePath(['nodes'])
  const list = root.kind === 'list' ? root : findField(String(key), root.entries, (entry) => entry.key)?.valueNode
  const emitter = new YamlEmitter(text, outline)
  return list?.kind === 'list' && list.block ? [parseBlockLayout(emitter, list, false), emitter] : undefined
}

/**
 * Returns `text` with the node lines of `fragment` appended to its nodes, or unchanged unless both are block sequences.
 * Patching the result to a plan with those nodes preserves their comments and style.
 */
export function appendNodeLines(text: string, fragment: string): string {
  const [target, emitter] = findNodeBlock(text) ?? []
  const [source] = findNodeBlock(fragment) ?? []
  if (!target || !source) return text
  const sourceIndent = new RegExp(`^ {0,${source.indent.length}}(?=.)`)
  const lines = fragment.slice(source.from, source.to).split(/\r?\n/)
  const appended = lines.map((line) => emitter!.eol + line.replace(sourceIndent, target.indent)).join('')
  return restoreLineEndings(text, text.slice(0, target.to) + appended + text.slice(target.to))
}
