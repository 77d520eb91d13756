import { execFile } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { createCliWorkspace } from '../support/cli.ts'

const ROOT = join(import.meta.dirname, '../..')
const CONSUMER_SOURCE = `import { defineTool, parsePlan, replay, run, writeRun } from 'dagscope'
const double = defineTool({ params: { type: 'object' }, run: ({ n }) => n * 2 })
const plan = parsePlan('nodes: [{ id: a, tool: double, params: { n: 2 } }, { id: b, type: code, depends_on: [a], params: { source: upstream.a + 1 } }]')
const { result, log } = run(plan, { tools: { double } })
console.log((await result).output, replay(writeRun(log)).status)
`

function createConsumerProject(files) {
  const { path } = createCliWorkspace(files)
  mkdirSync(path('node_modules'))
  symlinkSync(ROOT, path('node_modules/dagscope'), 'junction')
  return (...args) => promisify(execFile)(process.execPath, args, { cwd: path('.') })
}

test('the built library runs in plain Node, and imports no React', async () => {
  expect(await createConsumerProject({ 'use.mjs': CONSUMER_SOURCE })('use.mjs')).toEqual({
    stdout: '5 done\n',
    stderr: '',
  })
  expect(readFileSync(join(ROOT, 'dist/lib/index.js'), 'utf8')).not.toMatch(/from "(react|@xyflow|zustand|node:)/)
})

test('the type declarations accept valid usage and reject invalid usage', { timeout: 90_000 }, async () => {
  const runNode = createConsumerProject({
    'use.mts': `${CONSUMER_SOURCE}// @ts-expect-error\nrun(plan, { seed: 'one' })\n`,
  })
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc')
  expect(
    (await runNode(tsc, '--noEmit', '--strict', '--module', 'nodenext', 'use.mts').catch((error) => error)).stdout,
  ).toBe('')
})
