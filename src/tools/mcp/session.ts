import { ProtocolError, ProtocolErrorCode, type Progress } from '@modelcontextprotocol/client'
import type { JsonObject } from '../../plan/values/json.ts'
import { isPermanentStatus, getErrorMessage } from '../../runtime/thrown.ts'
import { ToolError, type ToolContext, type ToolErrorOptions } from '../../runtime/tool.ts'
import { getHttpStatus } from './http-client.ts'
import type { Redactor } from './keys.ts'
import { STARTUP_TIMEOUT_MS, type McpClientHandle } from './client.ts'
import { createToolDescriptors, type McpTool } from './tool-descriptors.ts'
import { isRejectedCall, toToolOutput } from './output.ts'
import { isToolAllowed, type ToolFilter } from './restrictions.ts'

/** The maximum timer delay. It overrides the client's 60-second default, so that only the plan's timeouts apply. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1
const PERMANENT_ERROR_CODES: readonly number[] = [ProtocolErrorCode.InvalidParams, ProtocolErrorCode.MethodNotFound]

/** Connects to a server lazily, and reconnects after a disconnect. Keys are redacted from all results and errors. */
export class McpSession {
  private handle: Promise<McpClientHandle> | undefined
  private readonly expiredHandles: McpClientHandle[] = []
  private closed = false

  constructor(
    readonly name: string,
    private readonly open: () => Promise<McpClientHandle>,
    private readonly redact: Redactor,
    private readonly toolFilter: ToolFilter | undefined,
  ) {}

  /** Returns the server's allowed tools, from all pages of the list. */
  async listTools(): Promise<McpTool[]> {
    const { tools } = await this.sendRequest(({ client }) =>
      client.listTools(undefined, { timeout: STARTUP_TIMEOUT_MS }),
    )
    return createToolDescriptors(
      this.name,
      tools.map((tool) => ({ ...this.redact(tool), name: tool.name })),
    ).filter(({ mcp }) => isToolAllowed(mcp.tool, this.toolFilter))
  }

  async call(name: string, params: JsonObject, { signal, stream }: ToolContext): Promise<unknown> {
    const onprogress = (progress: Progress): void => stream(this.redact(formatProgress(progress)))
    const result = await this.sendRequest(({ client }) =>
      client.callTool({ name, arguments: params }, { signal, onprogress, timeout: MAX_TIMEOUT_MS }),
    )
    return toToolOutput(this.redact(result))
  }

  async close(): Promise<void> {
    this.closed = true
    const handles = [await this.handle?.catch(() => undefined), ...this.expiredHandles]
    await Promise.all(handles.map((handle) => handle?.close()))
  }

  private async sendRequest<Reply>(
    request: (handle: McpClientHandle) => Promise<Reply>,
    isRetry = false,
  ): Promise<Reply> {
    if (this.closed) throw this.createError('has been closed.', { permanent: true, noEffect: true })
    const pendingHandle = (this.handle ??= this.open())
    const clearHandle = (): void => void (this.handle === pendingHandle && (this.handle = undefined))
    const handle = await pendingHandle.catch((error: unknown) => {
      clearHandle()
      throw this.createError((error as Error).message, { noEffect: true })
    })
    handle.client.onclose = clearHandle
    try {
      return await request(handle)
    } catch (error) {
      if (!isRetry && handle.hasExpired?.(error)) {
        clearHandle()
        // Kept open, because its other in-flight calls must receive the same error to be retried.
        this.expiredHandles.push(handle)
        return this.sendRequest(request, true)
      }
      if (error instanceof ProtocolError)
        throw new ToolError(this.redact(error.message), {
          permanent: PERMANENT_ERROR_CODES.includes(error.code),
          noEffect: error.code === ProtocolErrorCode.MethodNotFound || isRejectedCall(error.message),
        })
      const status = getHttpStatus(error) ?? 0
      throw this.createError(handle.describeError(error) ?? `failed: ${getErrorMessage(error)}`, {
        permanent: isPermanentStatus(status),
        noEffect: handle.hadNoEffect?.(error),
      })
    }
  }

  private createError(description: string, options: ToolErrorOptions): ToolError {
    return new ToolError(this.redact(`The MCP server "${this.name}" ${description}`), options)
  }
}

function formatProgress({ progress, total, message }: Progress): string {
  return `${[total ? `${progress}/${total}` : progress, message].join(' ').trim()}\n`
}
