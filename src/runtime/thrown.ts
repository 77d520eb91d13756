const MAX_MESSAGE_LENGTH = 4000
/** Also bounds the recursion if `cause` is cyclic. */
const MAX_CAUSE_DEPTH = 4
const MAX_INNER_ERRORS = 10
/** The 4xx statuses that are transient: Request Timeout, Conflict, Too Early and Too Many Requests. */
const RETRYABLE_CLIENT_STATUSES: readonly number[] = [408, 409, 425, 429]

const FROZEN_HINT = '\nA value from another node or from the input is frozen. Copy it before changing it.'

function isFrozenWriteError(thrown: unknown): boolean {
  return thrown instanceof TypeError && /not extensible|read.?only/.test(thrown.message)
}

export function isClientErrorStatus(status: number): boolean {
  return status >= 400 && status < 500
}

export function isPermanentStatus(status: number): boolean {
  return isClientErrorStatus(status) && !RETRYABLE_CLIENT_STATUSES.includes(status)
}

export interface CallFailure {
  error: string
  permanent: boolean
  retryAfterMs?: number
  /** Set if the call is known to have had no side effect. Otherwise a failed call may have taken effect. */
  noEffect?: true
}

/** Converts any value thrown by a tool to a `CallFailure`. */
export function toFailure(thrown: unknown): CallFailure {
  try {
    const { permanent, retryAfterMs, noEffect, status, statusCode } = Object(thrown) as Record<string, unknown>
    const httpStatus = Number(status ?? statusCode)
    return {
      error: getErrorMessage(thrown).slice(0, MAX_MESSAGE_LENGTH) + (isFrozenWriteError(thrown) ? FROZEN_HINT : ''),
      permanent: permanent === true || isPermanentStatus(httpStatus),
      ...(Number.isFinite(retryAfterMs) && { retryAfterMs: retryAfterMs as number }),
      ...((noEffect === true || isClientErrorStatus(httpStatus)) && { noEffect: true }),
    }
  } catch {
    return { error: 'The tool threw a value that cannot be serialized.', permanent: false }
  }
}

export function getErrorMessage(thrown: unknown): string {
  if (typeof thrown === 'string' && thrown !== '') return thrown
  const description = describeError(thrown, MAX_CAUSE_DEPTH)
  if (description !== '') return description
  if (thrown instanceof Error) return `The tool threw ${thrown.name} with no message.`
  return `The tool threw ${typeof thrown === 'object' || thrown === '' ? JSON.stringify(thrown) : String(thrown)}, not an Error.`
}

/**
 * Returns the message of `error`, followed by those of its `cause` and `errors`, or an empty string if there are none.
 */
function describeError(error: unknown, depth: number): string {
  if (typeof error === 'string') return error
  const { message, cause, errors } = Object(error) as Record<string, unknown>
  const text = typeof message === 'string' ? message : ''
  if (depth === 0) return text
  const innerErrors = error instanceof AggregateError && Array.isArray(errors) ? errors : []
  const causes = [...innerErrors.slice(0, MAX_INNER_ERRORS), cause].map((item) => describeError(item, depth - 1))
  if (innerErrors.length > MAX_INNER_ERRORS) causes.push(`and ${innerErrors.length - MAX_INNER_ERRORS} more`)
  const details = [...new Set(causes)].filter((item) => !text.includes(item)).join('; ')
  return text && details ? `${text}: ${details}` : text || details
}
