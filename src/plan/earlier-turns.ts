import { getChild, isList, isObject, type Json, type JsonObject } from './values/json.ts'

function isTurn(value: Json): boolean {
  return (
    isObject(value) &&
    typeof value.prompt === 'string' &&
    Object.keys(value).every((key) => key === 'prompt' || key === 'answer')
  )
}

/** Whether `input.earlier` is a list of conversation turns, possibly empty, which a run's input can override. */
export function acceptsEarlierTurns(plan: JsonObject): boolean {
  const earlier = getChild(plan.input, 'earlier')
  return isList(earlier) && earlier.every(isTurn)
}

/**
 * Returns `plan` with an empty `input.earlier`, so that references to it still resolve. Returns `plan` itself if it has
 * no turns.
 */
export function removeEarlierTurns(plan: JsonObject): JsonObject {
  if (!acceptsEarlierTurns(plan)) return plan
  const input = plan.input as JsonObject
  return getChild(input.earlier, 0) === undefined ? plan : { ...plan, input: { ...input, earlier: [] } }
}
