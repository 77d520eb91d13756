// Tests the planner with a real model: npm run real-model -- MODEL.gguf [strategies|page]
import { spawn } from 'node:child_process'
import { mkdtempSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { findFreePort } from '../../test/support/free-port.ts'
import { writeOfficialServersConfig } from '../../test/support/official-mcp.ts'
import { countPlannerStrategies } from './strategy-counts.ts'
import { runPromptInBrowser } from './page.ts'

const [file, section] = process.argv.slice(2)
if (!file) throw new Error('Missing argument MODEL.gguf. Usage: npm run real-model -- MODEL.gguf [strategies|page]')

const port = await findFreePort()
const sampling = '--ctx-size 8192 --parallel 1 --n-predict 500 --temp 0.2 --seed 1'
// conda-forge's build converts 16-bit floats in software, which makes a long prompt several times slower.
const settings = `${sampling} --flash-attn off --cache-type-k f32 --cache-type-v f32`.split(' ')
const server = spawn('llama-server', ['--model', file, '--host', '127.0.0.1', '--port', String(port), ...settings], {
  stdio: 'ignore',
})
process.on('exit', () => server.kill())
const baseUrl = `http://127.0.0.1:${port}/v1`
while (!(await fetch(`${baseUrl}/health`).catch(() => undefined))?.ok) {
  if (server.exitCode !== null) throw new Error(`llama-server could not load ${file}.`)
  await sleep(200)
}

const directory = realpathSync(mkdtempSync(join(tmpdir(), 'notes-')))
const mcp = writeOfficialServersConfig(directory)
if (section !== 'page') await countPlannerStrategies(baseUrl, mcp)
if (section !== 'strategies') await runPromptInBrowser(baseUrl, mcp, directory)
process.exit()
