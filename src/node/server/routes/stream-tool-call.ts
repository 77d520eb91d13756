import type { Context } from 'hono'
import { stream } from 'hono/streaming'
import type { ToolDefinition } from '../../../runtime/tool.ts'
import type { RemoteCall } from '../../../runtime/remote/remote-call.ts'
import { serveCall } from '../../../tools/remote/serve-call.ts'

/** Calls the requested one of `tools`, and streams its messages as NDJSON. Aborts the call if the client disconnects. */
export async function streamToolCall(context: Context, tools: ReadonlyMap<string, ToolDefinition>): Promise<Response> {
  const call = await context.req.json<RemoteCall>()
  return stream(context, (output) => {
    // The request's own signal aborts with a string, whereas tools expect an `AbortError`.
    const controller = new AbortController()
    output.onAbort(() => controller.abort())
    return serveCall(tools, call, controller.signal, (message) => void output.writeln(JSON.stringify(message)))
  })
}
