import { Hono } from 'hono'
import type { ServerManifest } from '../../../project/server-manifest.ts'
import { toToolDefinitions, type Tools } from '../../../runtime/tool.ts'
import { describeTools } from '../../../tools/remote/remote-tools.ts'
import type { OpenedFile } from '../../store/opened-file.ts'
import { streamToolCall } from './stream-tool-call.ts'

/** Creates the routes that return the manifest of `tools` and `file`, and that call one of `tools`. */
export function createToolRoutes(tools: Tools, file: OpenedFile | undefined): Hono {
  const definitions = toToolDefinitions(tools)
  const manifest: ServerManifest = {
    file: file?.name ?? null,
    writable: !!file?.write,
    tools: describeTools(definitions),
  }
  return new Hono()
    .get('/api/manifest', (context) => context.json(manifest))
    .post('/api/call', (context) => streamToolCall(context, definitions))
}
