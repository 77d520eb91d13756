import { freezeJson } from '../../plan/values/freeze.ts'
import { importNodes } from '../../runtime/call-context.ts'
import { sanitizeReport } from '../../runtime/sanitize-report.ts'
import { invokeTool, createInvalidOutputFailure } from '../../runtime/invoke.ts'
import { toFailure } from '../../runtime/thrown.ts'
import type { ToolDefinition } from '../../runtime/tool.ts'
import type { RemoteCall, RemoteCallMessage } from '../../runtime/remote/remote-call.ts'

/** Runs a tool for a scheduler in another process. The last message passed to `send` is its output or its failure. */
export async function serveCall(
  tools: ReadonlyMap<string, ToolDefinition>,
  { tool, params, ...context }: RemoteCall,
  signal: AbortSignal,
  send: (message: RemoteCallMessage) => void,
): Promise<void> {
  try {
    const output = await invokeTool(tools, tool, params, {
      ...context,
      signal,
      stream: (text) => send({ text: String(text) }),
      report: (details) => send({ report: sanitizeReport(details) }),
      addNodes: (nodes) => send({ nodes: importNodes(nodes) }),
    })
    try {
      send({ output: freezeJson(output) })
    } catch (error) {
      send(createInvalidOutputFailure(tool, error))
    }
  } catch (thrown) {
    send(toFailure(thrown))
  }
}
