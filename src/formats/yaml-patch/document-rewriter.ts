import { isList, isObject, jsonEquals, getOwn, type Json, type JsonObject } from '../../plan/values/json.ts'
import { parseBlockLayout, joinBlockEntries, type BlockLayout } from './block-collection.ts'
import { getFlowIndent, joinFlowEntries } from './flow-collection.ts'
import { matchFields, matchItems, matchMembers, type MatchedEntry } from './match.ts'
import { MERGE_KEY, listMergedFields, type SyntaxEntry, type SyntaxNode, type RenderedEntry } from './syntax-tree.ts'
import type { YamlEmitter } from './yaml-emitter.ts'

/** Replacement text for a range of the source. */
type Splice = [from: number, to: number, text: string]

/** Rewrites a document in source order, copying all text whose value is unchanged. */
export class DocumentRewriter {
  /** The value of each anchor in the new text. An alias is retained only if its anchor has the required value. */
  private readonly anchors = new Map<string, Json>()

  constructor(
    private readonly emitter: YamlEmitter,
    private readonly root: SyntaxNode,
  ) {}

  rewriteDocument(value: Json): string | undefined {
    const { root, emitter } = this
    const emptyJson = emitter.json && !root.entries.length
    const splice = emptyJson
      ? ([root.from, root.to, emitter.formatFlow(value, '')] satisfies Splice)
      : this.rewriteNode(root, value)
    return splice && this.applySplice(0, this.emitter.text.length, splice)
  }

  private applySplice(start: number, end: number, [from, to, text]: Splice): string {
    return this.emitter.text.slice(start, from) + text + this.emitter.text.slice(to, end)
  }

  /** Returns undefined if `value` must be formatted from scratch. */
  private rewriteNode(node: SyntaxNode, value: Json): Splice | undefined {
    const emptySplice: Splice = [node.to, node.to, '']
    if (node.kind === 'alias') return jsonEquals(this.anchors.get(node.anchor!), value) ? emptySplice : undefined
    const isUnchanged = jsonEquals(node.value, value) && !node.entries.some((entry) => entry.valueNode.hasAnchorOrAlias)
    const splice = isUnchanged
      ? emptySplice
      : node.kind === 'scalar'
        ? this.rewriteScalar(node, value)
        : this.rewriteCollection(node, value)
    if (splice && node.anchor) this.anchors.set(node.anchor, value)
    return splice
  }

  private rewriteScalar(node: SyntaxNode, value: Json): Splice | undefined {
    const { from, to } = node
    if (from === to || (typeof value === 'object' && value !== null)) return undefined
    const source = this.emitter.text.slice(from, to)
    if (node.block) {
      const updatedSource = typeof value === 'string' && replaceBlockScalarWords(source, node.value as string, value)
      return updatedSource ? [from, to, updatedSource] : undefined
    }
    return String(value).includes('\n') ? undefined : [from, to, this.emitter.formatScalar(value, source[0])]
  }

  private rewriteCollection(node: SyntaxNode, value: Json): Splice | undefined {
    const { emitter } = this
    const target = node.entries.length ? this.matchEntries(node, value) : []
    if (!target.length) return undefined
    const block = node.block ? parseBlockLayout(emitter, node, node === this.root) : undefined
    const indent = block?.indent ?? getFlowIndent(emitter, node)
    let sibling = node.entries[0]!.valueNode
    const regrouped = new Set<SyntaxEntry | undefined>()
    const renderedEntries = target.map((entry): RenderedEntry => {
      const { original } = entry
      const key = node.kind === 'map' ? entry.key : undefined
      if (original) {
        sibling = original.valueNode
        return [
          original,
          block
            ? this.rewriteBlockEntry(original, key, entry.value, block)
            : this.rewriteFlowEntry(original, entry, indent),
        ]
      }
      const members = matchMembers(node.entries, entry.value)
      for (const member of members) regrouped.add(member.original)
      if (members.length) return [original, this.formatNewGroup(key, entry.value as JsonObject, members, node, block)]
      const styleReference = key === undefined || haveSameFields(sibling.value, entry.value) ? sibling : undefined
      if (!block) return [original, emitter.formatFlowEntry(key, entry.value, indent, styleReference)]
      return [original, indent + emitter.formatBlockEntry(key, entry.value, block.indent, styleReference)]
    })
    return block
      ? [block.from, block.to, joinBlockEntries(emitter, block, renderedEntries, regrouped)]
      : [node.from, node.to, joinFlowEntries(emitter, node, renderedEntries)]
  }

  private matchEntries({ kind, entries, value: before }: SyntaxNode, value: Json): MatchedEntry[] {
    if (kind === 'map') return isObject(value) ? matchFields(entries, this.preserveMergeKey(entries, value)) : []
    if (!isList(value)) return []
    return matchItems(before as Json[], value).map((index, newIndex) => ({
      key: '',
      value: value[newIndex]!,
      original: entries[index!],
    }))
  }

  /** Retains a merge key unless it would inherit a removed field, and omits the inherited fields from `value`. */
  private preserveMergeKey(entries: readonly SyntaxEntry[], value: JsonObject): JsonObject {
    const merge = entries.find(({ key }) => key === MERGE_KEY)?.valueNode
    if (!merge) return value
    const resolveValue = ({ kind, anchor, value: sourceValue }: SyntaxNode): Json =>
      kind === 'alias' ? (this.anchors.get(anchor!) ?? null) : sourceValue
    const sources =
      merge.kind === 'list' ? merge.entries.map(({ valueNode: node }) => resolveValue(node)) : [resolveValue(merge)]
    const inheritedFields = Object.fromEntries(listMergedFields(sources))
    if (!sources.every(isObject) || Object.keys(inheritedFields).some((key) => !Object.hasOwn(value, key))) return value
    const explicitFields = Object.entries(value).filter(
      ([key, field]) => !jsonEquals(getOwn(inheritedFields, key), field) || entries.some((entry) => entry.key === key),
    )
    return { [MERGE_KEY]: merge.kind === 'list' ? sources : sources[0]!, ...Object.fromEntries(explicitFields) }
  }

  private formatKey({ key, from, keyEnd }: SyntaxEntry, target: string): string {
    return key === target
      ? this.emitter.text.slice(from, keyEnd)
      : this.emitter.formatScalar(target, this.emitter.text[from])
  }

  private rewriteFlowEntry(original: SyntaxEntry, { key, value }: MatchedEntry, indent: string | undefined): string {
    const { from, to } = original.valueNode
    const splice = this.rewriteNode(original.valueNode, value) ?? [from, to, this.emitter.formatFlow(value, indent)]
    return this.formatKey(original, key) + this.applySplice(original.keyEnd, to, splice)
  }

  private rewriteBlockEntry(original: SyntaxEntry, key: string | undefined, value: Json, block: BlockLayout): string {
    const { emitter } = this
    const { from, to } = block.lines.get(original)!
    const leadingText = from === original.from ? block.indent : emitter.text.slice(from, original.from)
    const splice = this.rewriteNode(original.valueNode, value)
    if (splice) return leadingText + this.formatKey(original, key ?? '') + this.applySplice(original.keyEnd, to, splice)
    const { valueNode: node } = original
    const trailingText = node.block
      ? emitter.text.slice(original.keyEnd, node.from + 2).split('\n')[0]!
      : emitter.text.slice(node.to, to)
    const [comment = '', ...below] = (/\s*#[^]*/.exec(trailingText)?.[0].trimEnd() ?? '').split(/\r?\n/)
    const formatted = emitter.formatBlockEntry(key, value, block.indent, node.kind === 'alias' ? undefined : node)
    const moved = below.map((line) => line.trim() + emitter.eol + block.indent).join('')
    return leadingText + moved + formatted.replace(/(?=\r?\n)|$/, () => comment.replace(/^#/, ' #'))
  }

  /** Formats a new `group` that wraps existing `members`, moving their lines and comments into it. */
  private formatNewGroup(
    key: string | undefined,
    group: JsonObject,
    members: MatchedEntry[],
    node: SyntaxNode,
    block?: BlockLayout,
  ): string {
    const { emitter } = this
    const { nodes: _members, ...fields } = group
    if (block) {
      const inner = key === undefined ? '  ' : emitter.indentUnit
      const head = emitter.formatBlockEntry(key, fields, block.indent, { ...node, kind: 'map' })
      const lines = members.map(({ original, key: name, value }) =>
        this.rewriteBlockEntry(original!, key && name, value, block),
      )
      const nodes = emitter.indentLines(emitter.eol + lines.join(emitter.eol), inner + emitter.indentUnit)
      return `${block.indent}${head}${emitter.eol}${block.indent}${inner}nodes:${nodes}`
    }
    const indent = getFlowIndent(emitter, node)
    const renderedMembers = members.map(
      (member) => [member.original, this.rewriteFlowEntry(member.original!, member, indent)] as const,
    )
    const nodes = emitter.indentLines(joinFlowEntries(emitter, node, renderedMembers, true), emitter.indentUnit)
    return emitter.formatFlowEntry(key, { ...fields, nodes: [] }).replace(/\[\](?= ?\}$)/, () => nodes)
  }
}

function haveSameFields(a: Json, b: Json): boolean {
  return isObject(a) && isObject(b) && String(Object.keys(a)) === String(Object.keys(b))
}

/**
 * Replaces the words of a block scalar and preserves its line breaks. Returns undefined if `before` and `after` differ
 * in whitespace.
 */
function replaceBlockScalarWords(source: string, before: string, after: string): string | undefined {
  const maskWords = (text: string): string => text.replace(/\S+/g, 'w')
  if (maskWords(before) !== maskWords(after)) return undefined
  const words = after.match(/\S+/g)!.toReversed()
  const body = source.indexOf('\n')
  return source.slice(0, body) + source.slice(body).replace(/\S+/g, () => words.pop()!)
}
