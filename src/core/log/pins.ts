import { freezeJson } from '../../plan/values/freeze.ts'
import type { Graph } from '../../plan/graph.ts'
import { toPlanId, listSpecEntries } from '../../plan/ids.ts'
import { isObject, getOwn, type Json, type JsonObject } from '../../plan/values/json.ts'
import { BadInputError } from '../../plan/expressions/path.ts'
import { formatSuggestion, findClosestName } from '../../plan/values/suggestions.ts'

/** Returns the pinned output for a node, looked up by its full `id` and then by its plan id. */
export function findPin(pins: JsonObject | undefined, id: string): Json | undefined {
  if (!pins) return undefined
  return Object.hasOwn(pins, id) ? pins[id] : getOwn(pins, toPlanId(id))
}

/**
 * Returns a copy of `pins` with `id` set to `output`, or removed if `output` is undefined. Returns undefined if no pin
 * remains.
 */
export function applyPinChange(
  pins: JsonObject | undefined,
  id: string,
  output: Json | undefined,
): JsonObject | undefined {
  const entries = Object.entries(pins ?? {}).filter(([pinnedId]) => pinnedId !== id)
  if (output !== undefined) entries.push([id, output])
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

/**
 * Returns `pins` with frozen values. Throws if a value is not JSON, or if an id is in neither `graph` nor `extraIds`.
 */
export function validatePins(pins: JsonObject, graph: Graph, extraIds: readonly string[] = []): JsonObject {
  if (!isObject(pins)) throw new BadInputError('"pins" must be an object that maps node ids to outputs.')
  const entries = Object.entries(pins)
  const knownIds = new Set(entries.length ? [...listSpecEntries(graph).map(([id]) => id), ...extraIds] : [])
  return Object.fromEntries(
    entries.map(([id, output]) => {
      if (!knownIds.has(id) && !knownIds.has(toPlanId(id)))
        throw new BadInputError(
          `Cannot pin "${id}": there is no such node.${formatSuggestion(findClosestName(id, knownIds))}`,
        )
      try {
        return [id, freezeJson(output)]
      } catch (error) {
        throw new BadInputError(`Invalid pinned output for "${id}": ${(error as Error).message}.`)
      }
    }),
  )
}
