import { parseTree, type Node as JsonNode, type ParseError } from 'jsonc-parser'
import { isAlias, isMap, isScalar, isSeq, parseDocument, type ParsedNode } from 'yaml'
import { isList, isObject, type Json } from '../../plan/values/json.ts'
import { isModelReply } from '../shared/model-reply.ts'

/** A YAML or JSON value with its range in the source text. */
export interface SyntaxNode {
  kind: 'scalar' | 'alias' | 'map' | 'list'
  value: Json
  from: number
  to: number
  /** Whether the value is in block style, rather than in brackets or quotes. */
  block: boolean
  entries: SyntaxEntry[]
  /** The anchor that this node defines or, for an alias, references. */
  anchor?: string | undefined
  /** Whether this node or a descendant has an anchor or is an alias. */
  hasAnchorOrAlias: boolean
}

/** A mapping field, starting at its key, or a sequence item, starting at its dash. An item's `key` is empty. */
export interface SyntaxEntry {
  key: string
  from: number
  keyEnd: number
  valueNode: SyntaxNode
}

/** The original entry, if any, and its new text. */
export type RenderedEntry = readonly [original: SyntaxEntry | undefined, text: string]

export interface SyntaxTree {
  root: SyntaxNode
  json: boolean
}

export const MERGE_KEY = '<<'

/** Returns undefined if `text` is not a valid YAML or JSON document. */
export function parseSyntaxTree(text: string): SyntaxTree | undefined {
  if (/^\s*([[{]|\/[/*])/.test(text)) {
    const errors: ParseError[] = []
    const tree = parseTree(text, errors, { allowTrailingComma: true })
    if (tree && !errors.length) return { root: convertJsonNode(tree), json: true }
  } else if (isModelReply(text)) return undefined
  const { contents, errors } = parseDocument(text, { keepSourceTokens: true, uniqueKeys: false, prettyErrors: false })
  return contents && !errors.length ? { root: convertYamlNode(contents, text, new Map()), json: false } : undefined
}

function toFieldPairs(entries: readonly SyntaxEntry[]): [string, Json][] {
  return entries.map(({ key, valueNode }) => [key, valueNode.value])
}

/** Returns the fields that a merge key inherits from `sources`. The first source that has a field takes precedence. */
export function listMergedFields(sources: Json | undefined): [string, Json][] {
  return (isList(sources) ? sources : [sources]).filter(isObject).toReversed().flatMap(Object.entries)
}

function convertJsonNode({ type, offset, length, children = [], value }: JsonNode): SyntaxNode {
  const commonFields = { from: offset, to: offset + length, block: false, hasAnchorOrAlias: false }
  const entries = children.map((childNode): SyntaxEntry => {
    if (type === 'array')
      return { key: '', from: childNode.offset, keyEnd: childNode.offset, valueNode: convertJsonNode(childNode) }
    const [key, field] = childNode.children as [JsonNode, JsonNode]
    return { key: key.value, from: key.offset, keyEnd: key.offset + key.length, valueNode: convertJsonNode(field) }
  })
  if (type === 'array')
    return { ...commonFields, kind: 'list', entries, value: entries.map(({ valueNode }) => valueNode.value) }
  if (type === 'object')
    return { ...commonFields, kind: 'map', entries, value: Object.fromEntries(toFieldPairs(entries)) }
  return { ...commonFields, kind: 'scalar', entries, value }
}

function convertYamlNode(node: ParsedNode, text: string, anchors: Map<string, Json>): SyntaxNode {
  const [from, end] = node.range
  if (isAlias(node)) {
    const value = anchors.get(node.source) ?? null
    return {
      kind: 'alias',
      value,
      from,
      to: end,
      block: false,
      entries: [],
      anchor: node.source,
      hasAnchorOrAlias: true,
    }
  }
  const entries = convertYamlEntries(node, text, anchors)
  const block = isScalar(node) ? node.type?.startsWith('BLOCK') === true : !node.flow
  const to = block ? (entries.at(-1)?.valueNode.to ?? from + text.slice(from, end).trimEnd().length) : end
  const merged = entries
    .filter(({ key }) => key === MERGE_KEY)
    .flatMap(({ valueNode }) => listMergedFields(valueNode.value))
  const [kind, value]: [SyntaxNode['kind'], Json] = isScalar(node)
    ? ['scalar', node.value as Json]
    : isSeq(node)
      ? ['list', entries.map(({ valueNode }) => valueNode.value)]
      : ['map', Object.fromEntries([...merged, ...toFieldPairs(entries).filter(([key]) => key !== MERGE_KEY)])]
  const { anchor } = node
  if (anchor) anchors.set(anchor, value)
  return {
    kind,
    value,
    from,
    to,
    block,
    entries,
    anchor,
    hasAnchorOrAlias: !!anchor || entries.some(({ valueNode }) => valueNode.hasAnchorOrAlias),
  }
}

function convertYamlEntries(node: ParsedNode, text: string, anchors: Map<string, Json>): SyntaxEntry[] {
  if (isMap(node))
    return node.items.map(({ key, value }) => {
      const [from, keyEnd] = key.range
      const valueNode: SyntaxNode = value
        ? convertYamlNode(value, text, anchors)
        : { kind: 'scalar', value: null, from: keyEnd, to: keyEnd, block: false, entries: [], hasAnchorOrAlias: false }
      return { key: isScalar(key) ? key.source : '', from, keyEnd, valueNode }
    })
  if (!isSeq(node)) return []
  const tokens = node.srcToken?.type === 'block-seq' ? node.srcToken.items.flatMap(({ start }) => start) : []
  const dashes = tokens.filter(({ type }) => type === 'seq-item-ind')
  return node.items.map((item, index) => {
    const from = dashes[index]?.offset ?? item.range[0]
    return { key: '', from, keyEnd: from, valueNode: convertYamlNode(item, text, anchors) }
  })
}
