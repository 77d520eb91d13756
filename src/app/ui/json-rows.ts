import { isList, isObject, formatJsonPath, type Json, type JsonKey } from '../../plan/values/json.ts'

export interface JsonRow {
  parent: JsonRow | null
  key: JsonKey
  value: Json
  depth: number
  open: boolean
}

/** A container within this `depth` and `size` is expanded by default. */
const AUTO_EXPAND_LIMITS = { depth: 2, size: 20 }
export const MAX_SEARCH_MATCHES = 500

function listEntries(value: Json): [JsonKey, Json][] {
  return isList(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : []
}

export function countEntries(value: Json): number {
  return isList(value) ? value.length : isObject(value) ? Object.keys(value).length : 0
}

export function formatRowPath(row: JsonRow | null, root = '$'): string {
  const keys: JsonKey[] = []
  for (let current = row; current; current = current.parent) keys.unshift(current.key)
  return formatJsonPath(keys, root)
}

/**
 * Returns the rows of `root` whose ancestors are all expanded. `toggled` maps each path that the user toggled to its
 * state.
 */
export function listVisibleRows(root: Json, toggled: ReadonlyMap<string, boolean>): JsonRow[] {
  const rows: JsonRow[] = []
  const addRows = (parent: JsonRow | null, container: Json, depth: number): void => {
    const entries = listEntries(container)
    for (const [key, value] of entries) {
      const row = { parent, key, value, depth, open: false }
      rows.push(row)
      if (countEntries(value) === 0) continue
      const isOpenByDefault =
        depth < AUTO_EXPAND_LIMITS.depth &&
        entries.length <= AUTO_EXPAND_LIMITS.size &&
        countEntries(value) <= AUTO_EXPAND_LIMITS.size
      row.open = (toggled.size ? toggled.get(formatRowPath(row)) : undefined) ?? isOpenByDefault
      if (row.open) addRows(row, value, depth + 1)
    }
  }
  addRows(null, root, 0)
  return rows
}

/**
 * Returns the first `MAX_SEARCH_MATCHES` rows whose key or primitive value contains `query`, each preceded by its
 * ancestors.
 */
export function searchRows(root: Json, query: string): { rows: JsonRow[]; matches: number } {
  const lowerCaseQuery = query.toLowerCase()
  const rows: JsonRow[] = []
  let matches = 0
  const searchContainer = (parent: JsonRow | null, container: Json, depth: number): void => {
    for (const [key, value] of listEntries(container)) {
      if (matches >= MAX_SEARCH_MATCHES) return
      const isContainer = typeof value === 'object' && value !== null
      const isMatch =
        (typeof key === 'string' && key.toLowerCase().includes(lowerCaseQuery)) ||
        (!isContainer && String(value).toLowerCase().includes(lowerCaseQuery))
      if (isMatch) matches++
      else if (!isContainer) continue
      const row = { parent, key, value, depth, open: false }
      const rowCount = rows.push(row)
      if (isContainer) searchContainer(row, value, depth + 1)
      row.open = rows.length > rowCount
      if (!isMatch && !row.open) rows.pop()
    }
  }
  searchContainer(null, root, 0)
  return { rows, matches }
}
