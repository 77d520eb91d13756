import { getChild, isList, isObject, jsonEquals, getOwn, type Json, type JsonObject } from '../../plan/values/json.ts'
import type { SyntaxEntry } from './syntax-tree.ts'

/** An entry of the patched document, paired with its `original` entry if it has one. */
export interface MatchedEntry {
  key: string
  value: Json
  original: SyntaxEntry | undefined
}

const ID_KEY_PATTERN = /^(node_?)?id$/i

export function findNodeId(value: Json): string | undefined {
  const id = isObject(value) ? Object.entries(value).find(([key]) => ID_KEY_PATTERN.test(key)) : undefined
  return id && String(id[1])
}

/** Whether `a` and `b` are similar enough to be the same node with different ids. */
function areSimilarNodes(a: Json, b: Json): boolean {
  if (!isObject(a) || !isObject(b)) return false
  const keys = [...new Set([...Object.keys(a), ...Object.keys(b)])].filter((key) => !ID_KEY_PATTERN.test(key))
  const equalFieldCount = keys.filter((key) => jsonEquals(getOwn(a, key), getOwn(b, key))).length
  return equalFieldCount * 2 >= keys.length || (equalFieldCount > 0 && keys.every((key) => key in a && key in b))
}

/** Returns a function that removes and returns the first remaining item with a name. */
function createItemPool<T>(items: readonly T[], getName: (item: T) => string): (name: string) => T | undefined {
  const itemsByName = new Map<string, T[]>()
  for (const item of items.toReversed()) {
    const name = getName(item)
    if (!itemsByName.get(name)?.push(item)) itemsByName.set(name, [item])
  }
  return (name) => itemsByName.get(name)?.pop()
}

/** Returns, for each item of `after`, its index in `before`. Items are matched by id or value, and then by position. */
export function matchItems(before: readonly Json[], after: readonly Json[]): (number | undefined)[] {
  const getName = (item: Json): string => findNodeId(item) ?? ` ${JSON.stringify(item)}`
  const takeByName = createItemPool([...before.keys()], (index) => getName(before[index]!))
  const matchedIndexes = after.map((item) => takeByName(getName(item)))
  const used = new Set(matchedIndexes)
  let next = 0
  return matchedIndexes.map((index, newIndex) => {
    const item = after[newIndex]!
    const isNextUnmatched = next < before.length && !used.has(next)
    if (
      index === undefined &&
      isNextUnmatched &&
      (findNodeId(item) === undefined || areSimilarNodes(before[next]!, item))
    )
      used.add((index = next))
    if (index !== undefined) next = index + 1
    return index
  })
}

/**
 * Returns the `entries` that are the nodes of a new `group`. Returns an empty list unless all of its nodes are in
 * `entries`.
 */
export function matchMembers(entries: readonly SyntaxEntry[], group: Json): MatchedEntry[] {
  const nodes = getChild(group, 'nodes')
  if (typeof nodes !== 'object' || nodes === null) return []
  const takeByName = createItemPool(entries, ({ key, valueNode }) => key || (findNodeId(valueNode.value) ?? ''))
  const members = isList(nodes)
    ? nodes.map((value) => ({ key: '', value, original: takeByName(findNodeId(value) ?? ' ') }))
    : Object.entries(nodes).map(([key, value]) => ({ key, value, original: takeByName(key) }))
  return members.every(({ key, original }) => original?.key === key) ? members : []
}

/**
 * Matches the fields of `after` to `entries`. Existing and renamed fields keep their source order, and a new field
 * follows its predecessor in `after`.
 */
export function matchFields(entries: readonly SyntaxEntry[], after: JsonObject): MatchedEntry[] {
  const byKey = new Map(entries.map((entry) => [entry.key, entry]))
  const removed = entries.filter(({ key }) => !Object.hasOwn(after, key))
  const added = Object.keys(after).filter((key) => !byKey.has(key))
  const takeByName = createItemPool(removed, ({ valueNode }) => JSON.stringify(valueNode.value))
  const isRename =
    removed.length === 1 && added.length === 1 && areSimilarNodes(removed[0]!.valueNode.value, after[added[0]!]!)
  let segment: MatchedEntry[] = []
  const segments = new Map<SyntaxEntry | undefined, MatchedEntry[]>([[undefined, segment]])
  for (const [key, value] of Object.entries(after)) {
    const original = byKey.get(key) ?? (isRename ? removed[0] : takeByName(JSON.stringify(value)))
    if (original) segments.set(original, (segment = []))
    segment.push({ key, value, original })
  }
  return [undefined, ...entries].flatMap((entry) => segments.get(entry) ?? [])
}
