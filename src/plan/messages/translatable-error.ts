import { createVerbatimMessage } from './common-messages.ts'
import type { Message } from './message.ts'

/** An error whose English `message` the page can translate, unless it was given as a string. */
export class TranslatableError extends Error {
  readonly #translatable: Message | undefined

  constructor(message: Message | string, options?: ErrorOptions) {
    // JavaScript callers pass other values to the public `ToolError`, which `Error` converts to a string.
    const translatable = typeof message === 'object' && message?.messageKey ? message : undefined
    super(translatable?.message ?? (message as string), options)
    this.#translatable = translatable
  }

  toMessage(): Message {
    return this.#translatable ?? createVerbatimMessage(this.message)
  }
}

export function convertErrorToMessage(error: unknown): Message {
  if (error instanceof TranslatableError) return error.toMessage()
  return createVerbatimMessage(error instanceof Error ? error.message : String(error))
}
