import type { Graph } from './graph.ts'
import { RESERVED_NAMES } from './schema.ts'
import { getBodyGraph, isLoop, type NodeSpec } from './spec.ts'

/** Returns `id` without loop indexes: `each[2]/look` becomes `each/look`. */
export function toPlanId(id: string): string {
  return id.replace(/\[\d+\]/g, '')
}

/**
 * Returns `[planId, spec]` for each node of `graph`, recursively, except the subtrees that `omit` matches. A loop is
 * represented by its body.
 */
export function listSpecEntries(graph: Graph, omit?: (id: string) => boolean, prefix = ''): [string, NodeSpec][] {
  return graph.listSpecs().flatMap((spec): [string, NodeSpec][] => {
    const id = prefix + spec.id
    const body = getBodyGraph(spec)
    if (omit?.(id)) return []
    if (!body) return [[id, spec]]
    return isLoop(spec) ? listSpecEntries(body, omit, prefix) : [[id, spec], ...listSpecEntries(body, omit, `${id}/`)]
  })
}

/**
 * Returns the first of `baseName`, `baseName_2`, ... that is not in `usedNames`. Pass the same `lastSuffixes` to
 * repeated calls, so that each search resumes from the previous suffix.
 */
export function generateUniqueName(
  usedNames: ReadonlySet<string>,
  baseName: string,
  lastSuffixes = new Map<string, number>(),
): string {
  let [name, count] = [baseName, lastSuffixes.get(baseName) ?? 1]
  while (usedNames.has(name)) name = `${baseName}_${++count}`
  lastSuffixes.set(baseName, count)
  return name
}

/** Generates unique, valid node ids from arbitrary names. */
export class IdGenerator {
  private readonly usedIds = new Set<string>(RESERVED_NAMES)
  private readonly lastSuffixes = new Map<string, number>()

  generateId(name: string): string {
    const id = generateUniqueName(
      this.usedIds,
      name.replace(/[^\p{L}\p{M}\p{N}_-]+/gu, '_') || 'node',
      this.lastSuffixes,
    )
    this.usedIds.add(id)
    return id
  }
}
