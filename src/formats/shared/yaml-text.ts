import { Alias, Document, isMap, isNode, isScalar, isSeq, parseDocument, visit, type YAMLError } from 'yaml'
import type { Json, JsonKey } from '../../plan/values/json.ts'
import { LIMITS } from '../../plan/values/limits.ts'
import { findField, createInexactNumberError, isInexactInteger, TextError, type ParsedText } from './parsed-text.ts'
import { createSyntaxMessage } from './syntax-messages.ts'

const UNQUOTED_REFERENCE_MESSAGE = createSyntaxMessage('syntax.unquotedReference', {
  delimiter: '{{',
  example: '{{ $.weather }}',
})

export function parseYamlText(rawText: string): ParsedText {
  // The YAML specification treats a lone CR as a line break, but the `yaml` library does not.
  const text = rawText.replace(/\r(?!\n)/g, '\n')
  // The library's duplicate key check takes quadratic time.
  const document = parseDocument(text, { merge: true, prettyErrors: false, uniqueKeys: false, logLevel: 'error' })
  const parseError = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED')
  if (parseError) throw toTextError(parseError, text)
  visit(document, {
    Map(_, { items, range }) {
      const seen = new Set<string>()
      for (const { key } of items) {
        if (!isScalar(key)) throw new TextError(UNQUOTED_REFERENCE_MESSAGE, range![0])
        if (seen.has(key.source!) && key.source !== '<<')
          throw new TextError(createSyntaxMessage('syntax.duplicateKey', { key: key.source! }), key.range![0])
        seen.add(key.source!)
      }
    },
    Scalar(role, scalar) {
      const { value, source = '', range } = scalar
      if (typeof value !== 'number') return
      if (role === 'key') scalar.value = source
      // A leading zero indicates an identifier such as a postal code, and a number would drop it.
      else if (isInexactInteger(source) || /^0\d+$/.test(source) || !Number.isFinite(value))
        throw createInexactNumberError(source, range![0])
    },
  })
  linkAliases(document)
  try {
    return { value: document.toJS({ maxAliasCount: LIMITS.nodes }), getOffset: (path) => findOffset(document, path) }
  } catch (error) {
    throw new TextError(createSyntaxMessage('syntax.invalidYaml', { reason: (error as Error).message }), 0)
  }
}

/**
 * Binds each alias to its anchor. The library would scan every anchor and alias for each alias, which takes quadratic
 * time.
 */
function linkAliases(document: Document): void {
  const nodesByAnchor = new Map<string, ReturnType<Alias['resolve']>>()
  visit(document, {
    Value: (_, node) => void (node.anchor && nodesByAnchor.set(node.anchor, node)),
    Alias(_, alias) {
      const target = nodesByAnchor.get(alias.source)
      if (!target)
        throw new TextError(createSyntaxMessage('syntax.unknownAnchor', { name: alias.source }), alias.range![0])
      alias.resolve = (__, context) =>
        context ? Alias.prototype.resolve.call(alias, document, { ...context, aliasResolveCache: [target] }) : target
    },
  })
}

function toTextError({ code, message, pos: [offset] }: YAMLError, text: string): TextError {
  if (code === 'RESOURCE_EXHAUSTION')
    return new TextError(createSyntaxMessage('syntax.tooDeep', { limit: LIMITS.valueDepth }), offset, 'too_large')
  if (code === 'MULTIPLE_DOCS') return new TextError(createSyntaxMessage('syntax.multipleDocuments'), offset)
  if (code === 'TAG_RESOLVE_FAILED') return new TextError(createSyntaxMessage('syntax.unquotedTag'), offset)
  const line = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1)[0]!
  if (/^\s*[\u00A0\u3000]|[:-][\u00A0\u3000]|^[ -]*\w+：/.test(line))
    return new TextError(createSyntaxMessage('syntax.confusableCharacter'), offset)
  return new TextError(
    /[:-]\s+\{\{/.test(line)
      ? UNQUOTED_REFERENCE_MESSAGE
      : createSyntaxMessage('syntax.invalidYaml', { reason: `${message}.` }),
    offset,
  )
}

function findOffset(document: Document, path: readonly JsonKey[]): number {
  let node: unknown = document.contents
  let offset = 0
  for (const key of path) {
    const pair = isMap(node) ? findField(key, node.items, (item) => isScalar(item.key) && item.key.value) : undefined
    node = isSeq(node) ? node.items[key as number] : pair?.value
    const locatedNode = pair?.key ?? node
    if (isNode(locatedNode)) offset = locatedNode.range![0]
  }
  return offset
}

/** Serializes `value` as YAML, with short collections of scalars in flow style. */
export function writeYaml(value: Json): string {
  const document = new Document(value, { aliasDuplicateObjects: false })
  visit(document, {
    // In decimal notation, `parseYamlText` would reject this number as inexact.
    Scalar(_, scalar) {
      if (typeof scalar.value === 'number' && isInexactInteger(String(scalar.value))) scalar.format = 'EXP'
    },
    Collection(role, collection, ancestors) {
      const parts = collection.items.map((item) => (isMap(collection) ? (item as { value: unknown }).value : item))
      const hasOnlyScalars = parts.every((part) => isScalar(part) && !String(part.value).includes('\n'))
      if (role === 'value' && ancestors.length > 1 && hasOnlyScalars && String(collection).length < 70)
        collection.flow = true
    },
  })
  return document.toString({ lineWidth: 0 })
}
