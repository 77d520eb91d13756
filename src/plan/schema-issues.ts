import type * as z from 'zod'
import { CONVERTED_FIELDS } from './converted-fields.ts'
import { getOwn, type Json } from './values/json.ts'
import { findClosestName, createSuggestion } from './values/suggestions.ts'
import type { Message } from './messages/message.ts'
import { createTypeMessage, createValueTypeMessage } from './messages/common-messages.ts'
import { createProblemMessage } from './messages/problem-messages.ts'

const CUSTOM_ISSUE_KEYS = [
  'schema.duration',
  'schema.latency',
  'schema.rate',
  'schema.id',
  'schema.reservedId',
  'schema.fallback',
  'schema.forEach',
  'schema.version',
] as const

type CustomIssueKey = (typeof CUSTOM_ISSUE_KEYS)[number]

/** Returns the Zod options that report a failed check with the message `key`, which `describeIssue` fills in. */
export function reportAs(key: CustomIssueKey): { error: string } {
  return { error: key }
}

/** `closestName` is the known field that `field` may be a misspelling of. */
export function describeUnknownField(field: string, closestName: string | undefined): Message {
  const conversion = getOwn(CONVERTED_FIELDS, field)
  if (!conversion)
    return createProblemMessage('schema.unknownField', {
      field: JSON.stringify(field),
      suggestion: createSuggestion(closestName),
    })
  const [type, target] = conversion
  return createProblemMessage('schema.unconvertedField', { field, target, expected: createTypeMessage(type) })
}

/** Describes why `actual`, the value of `field`, violates the schema. */
export function describeIssue(issue: z.core.$ZodIssue, field: string, actual: Json | undefined): Message {
  if (actual === undefined) return createProblemMessage('schema.missing', { field })
  const customKey = CUSTOM_ISSUE_KEYS.find((key) => key === issue.message)
  if (customKey) return describeCustomIssue(customKey, field, actual)
  switch (issue.code) {
    case 'invalid_type':
      return createProblemMessage('schema.type', {
        field,
        expected: createTypeMessage(issue.expected),
        actual: typeof actual === 'object' ? createValueTypeMessage(actual) : JSON.stringify(actual),
      })
    case 'too_small':
      return createProblemMessage('schema.minimum', { field, limit: Number(issue.minimum) })
    case 'too_big':
      return createProblemMessage('schema.maximum', { field, limit: Number(issue.maximum) })
    case 'invalid_value': {
      const options = issue.values.map(String)
      const suggestion = createSuggestion(findClosestName(String(actual), options))
      return createProblemMessage('schema.enum', { field, options: options.join(', '), suggestion })
    }
    default:
      return createProblemMessage('schema.other', { field, reason: issue.message })
  }
}

function describeCustomIssue(key: CustomIssueKey, field: string, actual: Json): Message {
  const expectsDuration = key === 'schema.duration' || (key === 'schema.latency' && typeof actual !== 'object')
  if (!expectsDuration) return createProblemMessage(key, { field, value: JSON.stringify(actual) })
  return (typeof actual === 'number' || typeof actual === 'string') && Number(actual) > 0
    ? createProblemMessage('schema.durationUnit', { field, value: actual })
    : createProblemMessage('schema.duration', { field })
}
