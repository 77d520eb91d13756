import type { CallDetails } from '../core/log/events.ts'
import { freezeJson } from '../plan/values/freeze.ts'
import type { Json } from '../plan/values/json.ts'

/**
 * Converts a tool's report to values that can be logged. Invalid values are replaced, so that a report never fails its
 * call.
 */
export function sanitizeReport({ model, request, reply, tokens }: CallDetails): CallDetails {
  return {
    ...(model !== undefined && { model: String(model) }),
    ...(request !== undefined && { request: freezeOrDescribeError(request) }),
    ...(reply !== undefined && { reply: freezeOrDescribeError(reply) }),
    ...(tokens && {
      tokens: {
        input: sanitizeTokenCount(tokens.input),
        output: sanitizeTokenCount(tokens.output),
        ...(tokens.estimated && { estimated: true }),
      },
    }),
  }
}

function freezeOrDescribeError(value: Json): Json {
  try {
    return freezeJson(value)
  } catch (error) {
    return `Not kept: ${(error as Error).message}.`
  }
}

function sanitizeTokenCount(tokens: number): number {
  return Number.isFinite(tokens) && tokens > 0 ? tokens : 0
}
