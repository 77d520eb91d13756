import { generateUniqueName } from '../../plan/ids.ts'
import {
  getChild,
  isList,
  isObject,
  getValueAtPath,
  type Json,
  type JsonObject,
  type JsonKey,
} from '../../plan/values/json.ts'

/**
 * A plan under edit, in canonical field names but not necessarily valid. Edits copy only the objects that they change.
 */
export type Draft = JsonObject

/**
 * Returns a copy with `value` set at `path`. An undefined `value` removes the key, and any object that becomes empty.
 */
export function setAtPath<T extends Json>(container: T, path: readonly JsonKey[], value: Json | undefined): T {
  return (updateAtPath(container, path, value) ?? {}) as T
}

function updateAtPath(
  container: Json | undefined,
  [key, ...remaining]: readonly JsonKey[],
  value: Json | undefined,
): Json | undefined {
  if (key === undefined) return value
  const updatedChild = updateAtPath(getChild(container, key), remaining, value)
  if (typeof key === 'number' && isList(container))
    return updatedChild === undefined ? container.toSpliced(key, 1) : container.with(key, updatedChild)
  const fields = isObject(container) ? container : {}
  if (updatedChild !== undefined) return { ...fields, [key]: updatedChild }
  const remainingEntries = Object.entries(fields).filter(([name]) => name !== key)
  return remainingEntries.length ? Object.fromEntries(remainingEntries) : undefined
}

export function getChildNodes(container: Json | undefined): readonly Json[] {
  const nodes = getChild(container, 'nodes')
  return isList(nodes) ? nodes : []
}

export function omitLayout({ layout: _positions, ...plan }: Draft): Draft {
  return plan
}

/** Returns whether the top-level fields of `a` and `b` are identical by reference. */
export function isShallowEqual(a: Draft, b: Draft): boolean {
  return [...Object.keys(a), ...Object.keys(b)].every((key) => a[key] === b[key])
}

export function toIdList(list: Json | undefined): string[] {
  return isList(list) ? list.filter((id) => typeof id === 'string') : []
}

export { generateUniqueName, toPlanId } from '../../plan/ids.ts'

export function getShortId(id: string): string {
  return id.slice(id.lastIndexOf('/') + 1)
}

export function getParentId(id: string): string {
  return id.slice(0, Math.max(0, id.lastIndexOf('/')))
}

const nodeIndexCache = new WeakMap<readonly Json[], Map<string, number>>()

/**
 * Maps each id to its index in `nodes`. A node without a string id is keyed by `#` and its 1-based index. For duplicate
 * ids, the first wins.
 */
function getNodeIndexes(nodes: readonly Json[]): Map<string, number> {
  if (!nodeIndexCache.has(nodes)) {
    const indexByName = new Map<string, number>()
    for (let index = nodes.length - 1; index >= 0; index--) {
      const id = getChild(nodes[index], 'id')
      indexByName.set(typeof id === 'string' ? id : `#${index + 1}`, index)
    }
    nodeIndexCache.set(nodes, indexByName)
  }
  return nodeIndexCache.get(nodes)!
}

/** Returns the path in `draft` of the node with the full id `id`. The empty id is the plan itself. */
export function findNodePath(draft: Draft, id: string): JsonKey[] | undefined {
  const path: JsonKey[] = []
  for (let remaining = id; remaining !== '';) {
    const indexByName = getNodeIndexes(getChildNodes(getValueAtPath(draft, path)))
    // An invalid id may contain a slash.
    const name = indexByName.has(remaining) ? remaining : remaining.split('/')[0]!
    if (!indexByName.has(name)) return undefined
    path.push('nodes', indexByName.get(name)!)
    remaining = remaining.slice(name.length + 1)
  }
  return path
}

export function findDraftNode(draft: Draft, id: string): JsonObject | undefined {
  const path = findNodePath(draft, id)
  const node = path && getValueAtPath(draft, path)
  return isObject(node) ? node : undefined
}

export function updateNode(draft: Draft, id: string, transform: (node: JsonObject) => JsonObject): Draft {
  const node = findDraftNode(draft, id)
  return node ? setAtPath(draft, findNodePath(draft, id)!, transform(node)) : draft
}

export function mapChildren(container: JsonObject, transform: (node: JsonObject) => JsonObject): JsonObject {
  const before = getChildNodes(container)
  const nodes = before.map((node) => (isObject(node) ? transform(node) : node))
  return nodes.every((node, index) => node === before[index]) ? container : { ...container, nodes }
}

/** Returns the ids and the race group names of `nodes`. */
export function collectNames(nodes: readonly Json[]): Set<string> {
  return new Set(
    toIdList(nodes.flatMap((node) => [getChild(node, 'id') ?? null, getChild(node, 'race_group') ?? null])),
  )
}

/** Returns an id derived from `baseName` that no node or race in `container` uses. */
export function createUniqueId(container: Json | undefined, baseName: string): string {
  return generateUniqueName(collectNames(getChildNodes(container)), baseName)
}

/** Returns an id for a new node in `container` that neither shadows an outer node nor is shadowed in a nested group. */
export function createUnshadowedId(draft: Draft, container: string, baseName: string): string {
  const listDescendants = (container: Json | undefined): Json[] =>
    getChildNodes(container).flatMap((node) => [node, ...listDescendants(node)])
  const listOuterNodes = (id: string): Json[] =>
    id ? [...getChildNodes(findDraftNode(draft, getParentId(id))), ...listOuterNodes(getParentId(id))] : []
  return generateUniqueName(
    collectNames([...listDescendants(findDraftNode(draft, container)), ...listOuterNodes(container)]),
    baseName,
  )
}

/** Returns whether `a` and `b` are shallowly equal, ignoring `layout`. */
export function isEqualIgnoringLayout(a: Draft, b: Draft): boolean {
  return isShallowEqual(omitLayout(a), omitLayout(b))
}
