import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { Worker } from 'node:worker_threads'
import { expect, onTestFinished, test, vi } from 'vitest'
import { run } from '../../src/index.ts'
import { createCliWorkspace } from '../support/cli.ts'
import { startMockServer, sendJson } from '../support/loopback.ts'
import { createList } from '../support/plans.ts'

const readCase = (name) => readFileSync(new URL(`../cases/${name}`, import.meta.url), 'utf8')
const createScript = (id, source, fields = {}) => ({ id, type: 'code', params: { source }, ...fields })
const INFINITE_LOOP = 'for (;;);'

function spyOnWorkers(method) {
  const spy = vi.spyOn(Worker.prototype, method)
  onTestFinished(() => spy.mockRestore())
  return spy
}

/** Makes `performance.now()` advance in small increments, and no further than the returned object's `maxElapsedMs`. */
function mockClock(maxElapsedMs) {
  const clock = { maxElapsedMs }
  const startedAt = performance.now()
  let elapsedMs = 0
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => startedAt + elapsedMs)
  const ticker = setInterval(() => (elapsedMs = Math.min(elapsedMs + 10, clock.maxElapsedMs)), 10)
  onTestFinished(() => {
    clearInterval(ticker)
    spy.mockRestore()
  })
  return clock
}

test('code-blocks-run.yaml sends one payment and no hedged request, and its script times out', async () => {
  const emit = spyOnWorkers('emit')
  const hasScriptStarted = () => emit.mock.calls.some(([, message]) => message?.type === 'started')
  const server = await startMockServer(async (response) => {
    await vi.waitUntil(hasScriptStarted, { timeout: 20_000 })
    sendJson(response, 200, { ok: true })
  })
  // The script starts at 200 ms and never returns. The clock reaches its timeout, at 500 ms, only after both HTTP
  // results.
  const plan = readCase('code-blocks-run.yaml').replace('Date.now() - t < 1500', 'true')
  const clock = mockClock(400)
  const pendingIds = new Set(['pay', 'fast'])
  const onEvent = ({ type, node }) => {
    if (type === 'node_settled') pendingIds.delete(node)
    if (pendingIds.size === 0) clock.maxElapsedMs = Infinity
  }
  const { nodes } = await run(plan, { input: { base: server.url }, allowHosts: ['127.0.0.1'], onEvent }).result
  expect(server.requests.map(({ url }) => url).toSorted()).toEqual(['/fast?ms=300', '/pay?ms=300'])
  expect(nodes).toMatchObject({
    pay: { status: 'done', reason: null },
    crunch: { status: 'failed', reason: 'timeout' },
  })
})

test('a fast script wins a race against infinite loops, whose threads are terminated', async () => {
  const terminate = spyOnWorkers('terminate')
  const sources = [INFINITE_LOOP, INFINITE_LOOP, '"quick"']
  const plan = sources.map((source, index) => createScript(`s${index}`, source, { race_group: 'race' }))
  const { nodes } = await run(plan).result
  expect(Object.values(nodes).map(({ reason, output }) => reason ?? output)).toEqual([
    'race_lost',
    'race_lost',
    'quick',
  ])
  expect(terminate.mock.calls.length).toBeGreaterThanOrEqual(2)
})

test('a script that ends while a tool blocks the scheduler for longer than the time limit succeeds', async () => {
  const blockThread = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2100)
  const plan = [
    createScript('warm', '1'),
    createScript('script', 'const start = Date.now(); while (Date.now() - start < 400); 7', { depends_on: ['warm'] }),
    { id: 'block', tool: 'block', depends_on: ['warm'], delay: '150ms' },
  ]
  expect((await run(plan, { tools: { block: blockThread } }).result).nodes.script.output).toBe(7)
})

test('code-for-each.yaml sends each script an input whose size does not depend on n', async () => {
  const postMessage = spyOnWorkers('postMessage')
  const createRows = ({ n }) => createList(n, (id) => ({ id }))
  const { output } = await run(readCase('code-for-each.yaml'), { input: { n: 300 }, tools: { rows: createRows } })
    .result
  expect(output).toEqual(createList(300, (id) => id * 2))
  expect(postMessage).toHaveBeenCalledTimes(300)
  expect(Math.max(...postMessage.mock.calls.map(([request]) => request.inputJson.length))).toBeLessThan(60)
})

test.each(['x', '天'])('a script reads a string of 20 million "%s"', async (character) => {
  const plan = [{ id: 'text', tool: 'text' }, createScript('a', 'upstream.text.length', { depends_on: ['text'] })]
  const { nodes } = await run(plan, { tools: { text: () => character.repeat(20_000_000) } }).result
  expect(nodes.a.error ?? nodes.a.output).toBe(20_000_000)
})

test('the built library runs a script from `node -e`, and its idle thread lets the process exit', async () => {
  const program = `import { run } from ${JSON.stringify(new URL('../../dist/lib/index.js', import.meta.url))}
    console.log((await run(${JSON.stringify([createScript('a', '6 * 7')])}).result).output)`
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program])
  expect(stdout).toMatch(/42/)
})

test('the CLI times out a script, and then runs the next one', async () => {
  const scripts = [createScript('slow', INFINITE_LOOP, { timeout: '300ms' }), createScript('next', '6 * 7')]
  const { value } = await createCliWorkspace({ 'plan.json': scripts }).json(['run', 'plan.json'])
  expect(value.nodes).toMatchObject({ slow: { reason: 'timeout' }, next: { output: 42 } })
})
