import { createExportRequest, createSpan } from '../test/traces/support.ts'

const MODEL_CALL_ATTRIBUTES = {
  'openinference.span.kind': 'LLM',
  'llm.model_name': 'a-model',
  'llm.input_messages.0.message.content': 'What is the weather like?',
  'llm.output_messages.0.message.content': 'It is cold.',
  'llm.token_count.prompt': 20,
  'llm.token_count.completion': 5,
}

/** Each function creates span number `n` of a trace with `count` spans. */
export const TRACE_SHAPES: Record<string, (n: number, count: number) => object> = {
  'Steps of nine model calls': (n, count) =>
    n === 1
      ? createSpan(n, 'agent', 0, count + 10)
      : n % 10 === 2
        ? createSpan(n, 'step', n, n + 10, { parent: 1 })
        : createSpan(n, 'chat', n, n + 1, { parent: n - ((n + 8) % 10), has: MODEL_CALL_ATTRIBUTES }),
  'Fifty concurrent siblings': (n, count) =>
    n === 1 ? createSpan(n, 'agent', 0, count + 50) : createSpan(n, 'fetch', n, n + 50, { parent: 1 }),
  'Fully nested': (n, count) => createSpan(n, 'call', n, 2 * count - n + 1, { parent: n - 1 }),
}

export function createTraceJson(shape: string, count: number): string {
  return JSON.stringify(
    createExportRequest(Array.from({ length: count }, (_, index) => TRACE_SHAPES[shape]!(index + 1, count))),
  )
}
