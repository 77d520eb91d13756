import type { ToolDefinition } from '../../runtime/tool.ts'
import type { RemoteTool } from '../../tools/remote/remote-tools.ts'

/** A tool as the editor lists it. Only `name` is known for every tool. */
export type AvailableTool = Pick<RemoteTool, 'name'> &
  Partial<Omit<RemoteTool, 'idempotent'>> &
  Pick<ToolDefinition, 'idempotent'>
