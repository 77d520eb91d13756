import { readFile } from 'node:fs/promises'
import { basename, dirname, resolve } from 'node:path'
import { decodeFile } from '../../../formats/shared/file-encoding.ts'
import { readMcpConfig } from '../../../tools/mcp/config.ts'
import type { McpConnection } from '../../../tools/mcp/connection.ts'
import { connectMcp } from '../../mcp/connect.ts'
import { killMcpProcesses } from '../../mcp/stdio-server.ts'
import { CommandError, createFileError } from '../terminal/command-error.ts'
import { registerExitHandler, runExitHandlers } from '../terminal/exit-handlers.ts'
import { printWarning } from '../terminal/output.ts'

/** Starts the MCP servers listed in `file`, and closes them when the command exits. */
export async function startMcpServers(file: string): Promise<McpConnection> {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) cleanUpOnSignal(signal)
  const connection = await readMcpFile(file, (text) => connectMcp(text, { workspace: getWorkspaceDirectory(file) }))
  registerExitHandler(connection.close)
  for (const { error } of connection.servers) if (error) printWarning(`${file}: ${error}`)
  return connection
}

/** Throws unless `file` is a readable, valid MCP configuration. Starts no server. */
export async function validateMcpFile(file: string): Promise<void> {
  await readMcpFile(file, async (text) => readMcpConfig(text, (name) => process.env[name]))
}

async function readMcpFile<Result>(file: string, parse: (text: string) => Promise<Result>): Promise<Result> {
  const bytes = await readFile(file).catch((error: unknown) => Promise.reject(createFileError('read', file, error)))
  try {
    return await parse(decodeFile('It', bytes))
  } catch (error) {
    throw new CommandError(`${file}: ${(error as Error).message}`)
  }
}

/**
 * Returns the workspace root if `file` is in its `.vscode` or `.cursor` directory, and otherwise the current directory.
 */
function getWorkspaceDirectory(file: string): string {
  const directory = dirname(resolve(file))
  return /^\.(vscode|cursor)$/.test(basename(directory)) ? dirname(directory) : '.'
}

/**
 * Runs the exit handlers on `signal`, which emits no `exit` event. Does nothing if a run has its own listener, since
 * that exits normally.
 */
function cleanUpOnSignal(signal: NodeJS.Signals): void {
  const handleSignal = (): void => {
    if (process.listenerCount(signal) > 1) return
    process.off(signal, handleSignal)
    void runExitHandlers().then(() => {
      killMcpProcesses()
      process.kill(process.pid, signal)
    })
  }
  process.on(signal, handleSignal)
}
