import type { CallDetails } from '../core/log/events.ts'
import type { JsonObject } from '../plan/values/json.ts'
import type { Message } from '../plan/messages/message.ts'

export interface ChatMessage {
  role: 'user' | 'assistant'
  content: string
}

export interface ChatRequest {
  system?: string | undefined
  messages: ChatMessage[]
  model?: string | undefined
  /** A JSON Schema for structured output. The caller must still validate the reply. */
  schema?: JsonObject | undefined
  /** The maximum reply length, in characters. A longer reply is treated as truncated. */
  maxLength?: number | undefined
  signal?: AbortSignal | undefined
  onText?: ((text: string) => void) | undefined
  /** Called with the request when it is sent, and then with the complete or partial reply. */
  report?: ((details: CallDetails) => void) | undefined
}

/** A model's reply. Reasoning that the server sends separately is prepended to `text` in a `<think>` block. */
export interface ModelReply {
  text: string
  /** Whether the server accepted the schema. */
  structured: boolean
  /** Set if the reply was truncated or refused. */
  error?: { kind: 'cut_off' | 'refused'; reason: Message }
}
