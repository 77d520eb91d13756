import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, resolve, sep } from 'node:path'
import { parseEnv } from 'node:util'
import { decodeFile } from '../../formats/shared/file-encoding.ts'
import { getOwn } from '../../plan/values/json.ts'
import { connectServers, type McpHost } from '../../tools/mcp/connect.ts'
import type { McpConnection } from '../../tools/mcp/connection.ts'
import { connectStdioServer } from './stdio-server.ts'

export interface McpOptions {
  /** The value of `${workspaceFolder}`. Defaults to the current directory. */
  workspace?: string
}

/** Connects to the servers in `config`, an `mcpServers` text or object, and spawns the stdio servers. */
export function connectMcp(config: string | object, { workspace = '.' }: McpOptions = {}): Promise<McpConnection> {
  const directory = resolve(workspace)
  const editorVariables = {
    workspaceFolder: directory,
    workspaceFolderBasename: basename(directory),
    userHome: homedir(),
    pathSeparator: sep,
    '/': sep,
  }
  const prepareServer: McpHost['prepare'] = (serverConfig) => {
    const file = serverConfig.envFile && resolve(directory, serverConfig.envFile)
    if (file && !existsSync(file)) throw new Error(`The envFile ${file} does not exist.`)
    const fileEnv = file
      ? (parseEnv(decodeFile(`The envFile ${file}`, readFileSync(file))) as Record<string, string>)
      : {}
    const server = {
      ...serverConfig,
      env: { ...fileEnv, ...serverConfig.env },
      cwd: serverConfig.cwd && resolve(directory, serverConfig.cwd),
    }
    return { server, open: () => connectStdioServer(server) }
  }
  return connectServers(config, {
    variables: (name) => getOwn(editorVariables, name) ?? process.env[name],
    prepare: prepareServer,
  })
}
