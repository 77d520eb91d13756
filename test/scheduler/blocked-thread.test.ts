import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'
import { expect, onTestFinished, test, vi } from 'vitest'
import { run } from '../../src/index.ts'
import { createHangingTool, createList } from '../support/plans.ts'

const LOOPBACK = { allowHosts: ['127.0.0.1'] }

function blockThread(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)
}

/**
 * Starts a server in a worker thread. It responds after the `ms` query parameter, even while the test's thread is
 * blocked.
 */
async function startServerThread() {
  const source = `
    const paths = []
    const server = require('node:http').createServer((request, response) => {
      const { pathname, searchParams } = new URL(request.url, 'http://localhost')
      if (pathname === '/paths') return response.end(JSON.stringify(paths.sort()))
      paths.push(pathname)
      setTimeout(() => response.end('ok'), Number(searchParams.get('ms')))
    })
    server.listen(0, '127.0.0.1', () => require('node:worker_threads').parentPort.postMessage(server.address().port))`
  const worker = new Worker(source, { eval: true })
  onTestFinished(() => void worker.terminate())
  const base = `http://127.0.0.1:${(await once(worker, 'message'))[0]}`
  // Preloads the HTTP tool's modules, so that loading them does not count toward the test's timeouts.
  await run([{ id: 'warm', tool: 'http', params: { url: `${base}/paths` } }], LOOPBACK).result
  return { base, getPaths: async () => (await fetch(`${base}/paths`)).json() }
}

async function runWithBlockingTool({ payMs, blocker, tool }) {
  const { base, getPaths } = await startServerThread()
  const createPostCall = (path) => ({ tool: 'http', params: { url: `${base}${path}`, body: { amount: 5 } } })
  const { nodes } = await run(
    [
      { id: 'pay', ...createPostCall(`/pay?ms=${payMs}`), timeout: '1500ms', fallback: createPostCall('/pay-backup') },
      { id: 'fast', tool: 'http', params: { url: `${base}/fast?ms=300` }, race_group: 'r' },
      { id: 'hedge', tool: 'http', params: { url: `${base}/hedge` }, race_group: 'r', delay: '1500ms' },
      { id: 'crunch', tool: 'crunch', ...blocker },
    ],
    { tools: { crunch: tool }, ...LOOPBACK },
  ).result
  return { nodes, paths: await getPaths() }
}

const SLOW_TEST_OPTIONS = { timeout: 30_000 }

test.for([
  ['after the requests are sent', { delay: '200ms' }, () => blockThread(1800)],
  ['before the requests are sent', {}, () => blockThread(1800)],
  ['after an await', {}, () => sleep(100).then(() => blockThread(1800))],
  ['in several calls in a row', { delay: '200ms', repeat: { max: 3 } }, () => blockThread(700)],
])(
  'a tool that blocks the thread %s triggers no timeout and no hedged request',
  SLOW_TEST_OPTIONS,
  async ([, blocker, tool]) => {
    const { nodes, paths } = await runWithBlockingTool({ payMs: 300, blocker, tool })
    expect(nodes).toMatchObject({ pay: { status: 'done', reason: null }, hedge: { reason: 'race_lost', attempts: 0 } })
    expect(paths).toEqual(['/fast', '/pay'])
  },
)

test('a slow call and the call that blocked the thread both still time out', SLOW_TEST_OPTIONS, async () => {
  const blocker = { delay: '200ms', timeout: '300ms' }
  const tool = { params: { type: 'object' }, run: () => blockThread(1500) }
  const { nodes, paths } = await runWithBlockingTool({ payMs: 25_000, blocker, tool })
  expect(nodes).toMatchObject({
    pay: { reason: 'fallback', error: 'Timed out after 1.5 s.' },
    crunch: { status: 'failed', reason: 'timeout' },
  })
  expect(paths).toEqual(['/fast', '/pay', '/pay-backup'])
})

test("a stall extends a group's timeout and an attempt_timeout", async () => {
  const tools = { block: () => blockThread(800), twoTurns: () => sleep(1).then(() => sleep(1, 'in time')) }
  const child = { id: 'child', tool: 'twoTurns', attempt_timeout: '600ms' }
  const plan = [
    { id: 'group', type: 'group', timeout: '600ms', nodes: [child] },
    { id: 'block', tool: 'block' },
  ]
  expect((await run(plan, { tools }).result).nodes.group.output).toEqual({ child: 'in time' })
})

test('a group whose own calls block the thread times out', async () => {
  const loop = { id: 'loop', tool: 'block', repeat: { max: 50 } }
  const plan = [{ id: 'group', type: 'group', timeout: '200ms', nodes: [loop] }]
  const block = vi.fn<() => void>(() => blockThread(100))
  expect((await run(plan, { tools: { block } }).result).nodes.group.reason).toBe('timeout')
  expect(block.mock.calls.length).toBeLessThanOrEqual(3)
})

test(
  'a tool that blocks the thread repeatedly extends a timeout by a bounded duration',
  SLOW_TEST_OPTIONS,
  async () => {
    const spin = async (_, { signal }) => {
      while (!signal.aborted) await sleep(0).then(() => blockThread(70))
    }
    const plan = [{ id: 'spin', tool: 'spin', timeout: '100ms' }]
    expect((await run(plan, { tools: { spin } }).result).nodes.spin.reason).toBe('timeout')
  },
)

test('a timer that expires while calls are dispatched is not set with a negative delay', async () => {
  const timerSpy = vi.spyOn(globalThis, 'setTimeout')
  onTestFinished(() => timerSpy.mockRestore())
  const { tool } = createHangingTool()
  const startSlowly = (...args) => (blockThread(4), tool(...args))
  const plan = createList(20, (index) => ({
    id: `n${index}`,
    tool: 'startSlowly',
    delay: `${index * 2}ms`,
    timeout: '20ms',
  }))
  await run(plan, { tools: { startSlowly } }).result
  expect(timerSpy.mock.calls.filter(([, delay]) => delay < 0)).toEqual([])
  expect(timerSpy).toHaveBeenCalled()
})
