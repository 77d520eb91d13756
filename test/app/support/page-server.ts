import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { startPageServer } from '../../../src/node/server/server.ts'
import { openDiskFile } from '../../../src/node/store/opened-file.ts'

/** Starts the server of `dagscope open` in this process, until the test ends. Pass its `url` to `openEditor`. */
export async function startLocalServer(file?) {
  const server = await startPageServer({ site: 'src/app', port: 0, file, tools: {} })
  onTestFinished(server.close)
  return server
}

/** Writes `content` to a temporary `plan.yaml`, and starts a server that has opened it as `file`. */
export async function servePlanFile(content) {
  const directory = mkdtempSync(join(tmpdir(), 'dagscope-'))
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }))
  const path = join(directory, 'plan.yaml')
  const write = (newContent) => writeFileSync(path, newContent)
  write(content)
  const file = await openDiskFile(path)
  const { url } = await startLocalServer(file)
  return { url, path, file, write, read: () => readFileSync(path, 'utf8') }
}
