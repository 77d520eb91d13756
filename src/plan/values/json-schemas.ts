import * as z from 'zod'
import type { Json, JsonObject } from './json.ts'

/** Accepts any value, because a plan is validated as JSON before schema validation. */
export const jsonSchema = z.unknown() as z.ZodType<Json>

/** The JSON Schema of a string. */
export const STRING_SCHEMA: JsonObject = { type: 'string' }
