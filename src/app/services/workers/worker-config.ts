import type { Breakpoint } from '../../../core/scheduler/breakpoints.ts'
import type { Access } from '../../../security/access.ts'
import type { Json } from '../../../plan/values/json.ts'
import type { Tools } from '../../../runtime/tool.ts'
import type { BuiltinToolOptions } from '../../../tools/builtins.ts'
import { createProxyTools, type ServerConnection } from '../../../tools/remote/remote-tools.ts'
import { createPageWebClient } from '../../../tools/remote/web-proxy.ts'
import type { ModelSettings } from '../../../models/settings.ts'
import type { WebClient } from '../../../security/web-client.ts'
import { getKeylessOptions, createPageMcpTools, type ToolSettings } from './page-tools.ts'

/** An undefined `output` removes the pin. */
export type PinChange = [nodeId: string, output: Json | undefined]

/** The settings that the page passes to a worker. */
export interface WorkerConfig {
  model: ModelSettings | undefined
  serverConnection: ServerConnection | undefined
  access: Access
  tools: ToolSettings
  speed: number
  breakpoints: Breakpoint[]
  /** The id of a node to pause before, once. */
  runTo?: string
  /** Applied before a resumed run makes any call. */
  pinChanges?: PinChange[]
}

/** Creates the model settings, tools and HTTP client for a run or for the planner. */
export function createRunEnvironment({
  model,
  serverConnection,
  access,
  tools,
}: WorkerConfig): BuiltinToolOptions & { tools: Tools; web: WebClient } {
  return {
    model,
    ...getKeylessOptions(tools),
    tools: { ...createPageMcpTools(tools), ...(serverConnection && createProxyTools(serverConnection)) },
    web: createPageWebClient(access, serverConnection),
  }
}
