import { TranslatableError } from '../messages/translatable-error.ts'

/** Thrown for a syntax error in a path, condition or regular expression. */
export class ExpressionError extends TranslatableError {}

/** Thrown when a value has the wrong type or shape for the expression that reads it. */
export class BadInputError extends TranslatableError {}

/** Thrown when an evaluation exceeds its step budget or an engine limit. */
export class EvaluationLimitError extends BadInputError {}

/** Shortens `text` for an error message, since an expression or a field name can be megabytes long. */
export function truncateText(text: string, maxLength = 500): string {
  return text.length > maxLength ? `${text.slice(0, maxLength)}…` : text
}
