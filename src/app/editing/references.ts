import type { Json, JsonObject } from '../../plan/values/json.ts'
import { QUOTED_STRING_PATTERN } from '../../plan/expressions/path.ts'
import { findUpstreamReads } from '../../plan/expressions/upstream-reads.ts'
import { mapChildren, collectNames, getChildNodes } from './draft.ts'
import { replaceMentions } from './mentions.ts'
import { rewriteOwnFields, type FieldRewriter } from './rewrite-fields.ts'

const PATH_START = new RegExp(
  String.raw`${QUOTED_STRING_PATTERN}|\$(\.meta)?(?:\.([\p{L}\p{M}\p{N}_-]+)|\[\s*['"]([^'"]+)['"]\s*\])`,
  'gu',
)
const WORD = /[\p{L}\p{M}\p{N}_-]+/gu

/** Rewrites each path in `text` that starts with `$.name` to start with `$.` followed by `newPrefix`. */
function rewriteExpression(text: string, name: string, newPrefix: string): string {
  return text.replace(PATH_START, (match, meta = '', dotted?: string, quoted?: string) =>
    (dotted ?? quoted) === name ? `$${meta}.${meta ? newPrefix.split('.')[0] : newPrefix}` : match,
  )
}

function referencesName(text: string, name: string): boolean {
  return rewriteExpression(text, name, '\0') !== text
}

/** Returns the subset of `names` that `node` may reference, so that a bulk edit rewrites the node only for those. */
export function findMentionedNames(node: Json, names: { has(name: string): boolean }): string[] {
  const mentionedNames = new Set<string>()
  const visit = (value: Json): void => {
    if (typeof value === 'object' && value !== null) Object.values(value).forEach(visit)
    if (typeof value !== 'string') return
    if (names.has(value)) mentionedNames.add(value)
    if (value.includes('$')) for (const word of value.match(WORD) ?? []) if (names.has(word)) mentionedNames.add(word)
    for (const { members } of findUpstreamReads(value))
      if (names.has(members[0]!.name)) mentionedNames.add(members[0]!.name)
  }
  visit(node)
  return [...mentionedNames]
}

/** Applies `rewrite` to `node`, and to its children unless one of them shadows `name`. */
function rewriteNode(node: JsonObject, name: string, rewrite: FieldRewriter): JsonObject {
  if (!collectNames(getChildNodes(node)).has(name))
    return rewriteOwnFields(
      mapChildren(node, (childNode) => rewriteNode(childNode, name, rewrite)),
      rewrite,
    )
  const reference = (text: string, field: string): string =>
    field === 'output' ? text : rewrite.reference(text, field)
  return rewriteOwnFields(node, { ...rewrite, reference })
}

/**
 * Redirects the references to `name` in `node` to `newPrefix`, such as `b` or `loop.b`, and its dependency entries to
 * `dependencyName`.
 */
export function redirectReferences(
  node: JsonObject,
  name: string,
  newPrefix: string,
  dependencyName: string | null = newPrefix,
): JsonObject {
  const rewriteText = (text: string): string => rewriteExpression(text, name, newPrefix)
  const [newName, group] = newPrefix.split('.').toReversed() as [string, string?]
  const script = (source: string): string => {
    const reads = findUpstreamReads(source).flatMap(({ members: [first] }) => (first!.name === name ? [first!] : []))
    return replaceMentions(
      source,
      reads.map((mention) => ({ mention, name: newName, group })),
      true,
    )
  }
  const addedNode = (added: JsonObject, siblings: readonly Json[]): JsonObject =>
    collectNames(siblings).has(name) ? added : redirectReferences(added, name, newPrefix, dependencyName)
  return rewriteNode(node, name, {
    expression: rewriteText,
    reference: rewriteText,
    ids: (ids) => ids.flatMap((id) => (id === name ? (dependencyName ?? []) : id)),
    // `upstream` contains only dependencies, so scripts are not rewritten if `name` is no longer a dependency.
    ...(dependencyName !== null && { script, addedNode }),
  })
}

/** Removes everything that makes `node` depend on `name`: dependency entries, references and conditions. */
export function removeAllReferences(node: JsonObject, name: string): JsonObject {
  return rewriteNode(node, name, {
    expression: (text) => (referencesName(text, name) ? undefined : text),
    reference: (text) => (referencesName(text, name) ? '' : text),
    ids: (ids) => ids.filter((id) => id !== name),
  })
}

/** Removes `name` from the `depends_on` and `soft_depends_on` lists of `node`. References are kept. */
export function removeDependency(node: JsonObject, name: string): JsonObject {
  return redirectReferences(node, name, name, null)
}
