import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { getOfficialServerConfig } from './mcp.ts'

/**
 * Writes an `mcpServers` file for the official filesystem and memory servers, both restricted to `directory`. Returns
 * its path.
 */
export function writeOfficialServersConfig(directory) {
  const memory = { ...getOfficialServerConfig('memory'), env: { MEMORY_FILE_PATH: join(directory, 'memory.jsonl') } }
  writeFileSync(
    join(directory, 'mcp.json'),
    JSON.stringify({ mcpServers: { files: getOfficialServerConfig('filesystem', directory), memory } }),
  )
  return join(directory, 'mcp.json')
}
