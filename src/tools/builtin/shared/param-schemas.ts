import type { JsonObject } from '../../../plan/values/json.ts'

export const DEFAULT_HIT_COUNT = 5

export const NON_EMPTY_STRING_SCHEMA: JsonObject = { type: 'string', minLength: 1 }
export const HIT_LIMIT_SCHEMA: JsonObject = { type: 'integer', minimum: 1, maximum: 20, default: DEFAULT_HIT_COUNT }
export const LANGUAGE_SCHEMA: JsonObject = {
  type: 'string',
  // The value is interpolated into a hostname.
  pattern: '^[a-z]{2,3}(-[A-Za-z]{2,4})?$',
  description: 'A code such as en, de or zh. By default it is guessed.',
}

/** Returns the schema of an object that has no keys other than those of `properties`. */
export function createParamsSchema(required: string[], properties: JsonObject): JsonObject {
  return { type: 'object', required, additionalProperties: false, properties }
}
