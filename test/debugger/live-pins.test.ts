import { expect, test, vi } from 'vitest'
import { fork, replay, resume, run, why, writeRun } from '../../src/index.ts'

const createCallNode = (id, fields = {}) => ({ id, tool: 'send', params: { id }, ...fields })
const listLines = ({ log }) => writeRun(log).split(/(?<=\n)/)

/** Starts a run of `nodes` in which a call of `gate` occupies the only concurrency slot until `release` is called. */
async function startBlockedRun(nodes, options = {}) {
  const { promise, resolve: release } = Promise.withResolvers()
  const sentIds = []
  const tools = { send: ({ id }) => (sentIds.push(id), id), gate: () => promise }
  const gate = { id: 'gate', tool: 'gate', simulate: { latency: '1h' } }
  const plan = { settings: { concurrency: 1 }, nodes: [gate, ...nodes] }
  const handle = run(plan, { tools, ...options })
  await vi.waitUntil(() => handle.log.events.some(({ type, node }) => type === 'attempt_started' && node === 'gate'))
  return { handle, plan, tools, sentIds, release }
}

test.each([
  ['pending', createCallNode('pay', { depends_on: ['gate'] })],
  ['queued', createCallNode('pay')],
  ['delayed', createCallNode('pay', { delay: '1h' })],
  ['waiting for approval', { id: 'pay', type: 'approval', params: { message: 'Pay?' } }],
  ['an expanded loop', createCallNode('pay', { for_each: [1, 2] })],
  ['an expanded group', { id: 'pay', type: 'group', nodes: [createCallNode('inner')] }],
])('a live pin settles a node that is %s, also in a resume, a replay and a fork', async (_state, node) => {
  const receipt = createCallNode('receipt', { params: { id: '{{ $.pay }}' } })
  const { handle, tools, sentIds, release } = await startBlockedRun([node, receipt])
  handle.setPin('pay', 'mock')
  release(null)
  const expected = { status: 'done', nodes: { pay: { pinned: true, output: 'mock' } } }
  expect(await handle.result).toMatchObject(expected)
  expect(sentIds).toEqual(['mock'])

  const runFile = writeRun(handle.log)
  expect(replay(runFile)).toMatchObject(expected)
  expect(why(runFile, 'pay').outcome.sentence).toMatch(/is pinned/)
  expect(await fork(runFile, { tools }).result).toMatchObject(expected)
  expect(sentIds).toEqual(['mock'])

  const lines = listLines(handle)
  const ask = () => ({ yes: true })
  for (let count = lines.findIndex((line) => line.includes('run_pin_changed')) + 1; count < lines.length; count++) {
    const { nodes } = await resume(lines.slice(0, count).join(''), { tools, ask }).result
    expect(nodes.pay).toMatchObject(expected.nodes.pay)
  }
  expect(new Set(sentIds)).toEqual(new Set(['mock']))
})

test('a pin that is set and removed within a pause has no effect, and the run stays paused', async () => {
  const { handle, sentIds, release } = await startBlockedRun([createCallNode('pay')])
  handle.pause()
  handle.setPin('pay', null)
  await vi.waitUntil(() => handle.log.events.at(-1).type === 'run_pin_changed')
  expect(replay(writeRun(handle.log)).status).toBe('paused')
  handle.setPin('pay', undefined)
  handle.resume()
  release(null)
  await handle.result
  expect(sentIds).toEqual(['pay'])
})

test('a node whose initial pin is removed waits for its delay and makes its call', async () => {
  const nodes = [createCallNode('pay', { depends_on: ['gate'], delay: '5ms' })]
  const { handle, sentIds, release } = await startBlockedRun(nodes, { pins: { pay: 1 } })
  handle.setPin('pay', undefined)
  release(null)
  await handle.result
  expect(sentIds).toEqual(['pay'])
  expect(handle.log.events.filter((event) => event.for === 'delay')).toHaveLength(1)
})

test('a pin does not replace a call in flight, and a fork applies it', async () => {
  const { handle, tools, release } = await startBlockedRun([])
  handle.setPin('gate', 'mock')
  release('real')
  expect((await handle.result).nodes.gate).toMatchObject({ pinned: false, output: 'real' })
  expect((await fork(writeRun(handle.log), { tools }).result).nodes.gate).toMatchObject({ output: 'mock' })
})

test('a fork keeps a pin that was removed after its node had settled', async () => {
  const { handle, tools, sentIds, release } = await startBlockedRun([createCallNode('pay')], { pins: { pay: 1 } })
  handle.setPin('pay', undefined)
  release(null)
  await handle.result
  expect((await fork(writeRun(handle.log), { tools, at: 0, choices: { gate: 'repeat' } }).result).status).toBe('done')
  expect(sentIds).toEqual([])
})

test('setPin throws for an unknown node, and a long output is written once', async () => {
  const { handle, release } = await startBlockedRun([createCallNode('pay')])
  const output = 'x'.repeat(2000)
  expect(() => handle.setPin('pai', 1)).toThrow('Did you mean "pay"?')
  handle.setPin('pay', output)
  release(null)
  await handle.result
  expect(listLines(handle).filter((line) => line.includes(output))).toHaveLength(1)
  expect(replay(writeRun(handle.log)).nodes.pay.output).toBe(output)
})
