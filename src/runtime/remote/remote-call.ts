import type { CallDetails } from '../../core/log/events.ts'
import type { Json, JsonObject } from '../../plan/values/json.ts'
import { isClientErrorStatus, type CallFailure } from '../thrown.ts'
import { ToolError, type ToolContext } from '../tool.ts'
import { fetchFromServer, type LocalServer } from './local-server.ts'

export type RemoteCall = { tool: string; params: Json } & Pick<
  ToolContext,
  'attempt' | 'idempotencyKey' | 'upstream' | 'unreferenced'
>

/** One line of the server's NDJSON response to a call. */
export type RemoteCallMessage =
  { text: string } | { report: CallDetails } | { nodes: readonly Json[] } | { output: Json } | CallFailure

export async function callRemoteTool(
  server: LocalServer,
  tool: string,
  params: Json,
  context: ToolContext,
): Promise<Json> {
  const { attempt, idempotencyKey, upstream, unreferenced, signal } = context
  const body = JSON.stringify({ tool, params, attempt, idempotencyKey, upstream, unreferenced } satisfies RemoteCall)
  const unreachableMessage = `The dagscope server that provides "${tool}" is not responding. Restart it, and open the URL that it prints.`
  const response = await fetchFromServer(server, 'call', { method: 'POST', body, signal }).catch(() => undefined)
  if (!response?.ok)
    throw new ToolError(unreachableMessage, { noEffect: response && isClientErrorStatus(response.status) })
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader()
  // A read rejects if the server stops during the call.
  const readChunk = (): Promise<string | undefined> =>
    reader.read().then(
      ({ value }) => value,
      () => undefined,
    )
  let partialLine = ''
  for (let chunk = await readChunk(); chunk !== undefined; chunk = await readChunk()) {
    const lines = chunk.split('\n')
    lines[0] = partialLine + lines[0]
    partialLine = lines.pop()!
    for (const message of lines.map((line): RemoteCallMessage => JSON.parse(line))) {
      if ('output' in message) return message.output
      if ('error' in message) throw new ToolError(message.error, message)
      if ('text' in message) context.stream(message.text)
      else if ('report' in message) context.report(message.report)
      else context.addNodes(message.nodes as JsonObject[])
    }
  }
  throw new ToolError(unreachableMessage)
}
