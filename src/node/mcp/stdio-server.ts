import { existsSync } from 'node:fs'
import { ProtocolError, SdkError, SdkErrorCode } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { LIMITS, formatMegabytes } from '../../plan/values/limits.ts'
import type { StdioServerConfig } from '../../tools/mcp/config.ts'
import { connectClient, STARTUP_TIMEOUT_MS, type McpClientHandle } from '../../tools/mcp/client.ts'

/** A message often contains a result twice: as text and as structured content. */
const MAX_MESSAGE_BYTES = 2 * LIMITS.output
const MAX_STDERR_CHARS = 20_000
const MAX_STDERR_LINES = 12
/** The time that a server has to exit after its standard input is closed. */
const SHUTDOWN_TIMEOUT_MS = 200

const activeTransports = new Set<StdioClientTransport>()

function killProcess(pid: number | null): void {
  try {
    if (pid) process.kill(pid)
  } catch {
    // The process has already exited.
  }
}

/** Kills all MCP server processes. This is the fallback for an exit that did not close the connections. */
export function killMcpProcesses(): void {
  for (const { pid } of activeTransports) killProcess(pid)
}

process.on('exit', killMcpProcesses)

/**
 * Spawns `server` and connects to it. It gets `server.env` and a few variables such as `PATH`, but no other API keys.
 */
export function connectStdioServer(server: StdioServerConfig): Promise<McpClientHandle> {
  // Version negotiation spawns the process twice, so it is used only if the server rejects the legacy handshake.
  return spawnServer(server, 'legacy').catch((error: Error) =>
    error.cause instanceof ProtocolError ? spawnServer(server, 'auto') : Promise.reject(error),
  )
}

async function spawnServer(
  { command, args, env, cwd }: StdioServerConfig,
  mode: 'legacy' | 'auto',
): Promise<McpClientHandle> {
  const transport = new StdioClientTransport({
    command,
    args,
    env,
    cwd,
    stderr: 'pipe',
    maxBufferSize: MAX_MESSAGE_BYTES,
  })
  let stderr = ''
  let overflowed = false
  const output = transport.stderr as unknown as NodeJS.ReadableStream
  output.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-MAX_STDERR_CHARS)))
  transport.onerror = ({ message }) => (overflowed ||= message.includes('exceeded maximum size'))
  transport.onclose = () => activeTransports.delete(transport)
  activeTransports.add(transport)
  const formatStderrTail = (): string => {
    const lines = stderr.split(/\r?\n/).filter((line) => line.trim() && !/^\s+at /.test(line))
    return lines.length ? ` Last lines of standard error:\n${lines.slice(-MAX_STDERR_LINES).join('\n')}` : ''
  }
  const client = await connectClient(transport, mode).catch((error: NodeJS.ErrnoException) => {
    activeTransports.delete(transport)
    throw new Error(`did not start: ${describeStartupError(error, command, cwd)}${formatStderrTail()}`, {
      cause: error,
    })
  })
  return {
    client,
    describeError(error) {
      if (overflowed) return `sent a message of more than ${formatMegabytes(MAX_MESSAGE_BYTES)}.`
      return hasErrorCode(error, SdkErrorCode.ConnectionClosed)
        ? `exited during the call.${formatStderrTail()}`
        : undefined
    },
    async close() {
      const killTimer = setTimeout(killProcess, SHUTDOWN_TIMEOUT_MS, transport.pid)
      await client.close()
      clearTimeout(killTimer)
    },
  }
}

function hasErrorCode(error: unknown, code: SdkErrorCode): boolean {
  return error instanceof SdkError && error.code === code
}

function describeStartupError(error: NodeJS.ErrnoException, command: string, cwd: string | undefined): string {
  if (cwd && !existsSync(cwd)) return `its cwd ${cwd} does not exist.`
  if (error.code === 'EACCES') return `"${command}" is not executable.`
  if (error.code === 'ENOENT') {
    const [program, ...commandArgs] = command.split(' ')
    return `there is no program "${program}${commandArgs.length ? ' …". Put its arguments in "args".' : '" on the PATH.'}`
  }
  if (hasErrorCode(error, SdkErrorCode.RequestTimeout))
    return `it did not respond within ${STARTUP_TIMEOUT_MS / 1000} seconds.`
  return hasErrorCode(error, SdkErrorCode.ConnectionClosed) ? 'it exited without responding.' : error.message
}
