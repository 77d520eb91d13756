import { describe, expect, test, vi } from 'vitest'
import { fork, previewFork, resume, run, ToolError, writeRun } from '../../src/index.ts'
import { getHost } from '../support/http.ts'
import { startMockServer, sendJson } from '../support/loopback.ts'

async function finishRun({ result, log }) {
  await result
  return writeRun(log)
}

/** Starts a server that handles `/ok`, `/status/N` and `/drop`, and never responds to other paths. */
async function startServer() {
  const server = await startMockServer((response, { url }) => {
    const [, action, status] = url.split('/')
    if (action === 'ok') sendJson(response, 200, { paid: true })
    if (action === 'status') sendJson(response, Number(status), {})
    if (action === 'drop') response.socket.destroy()
  })
  const createPost = (path, fields = {}, body = { amount: 5 }) => ({
    id: 'pay',
    tool: 'http',
    params: { url: server.url + path, body },
    ...fields,
  })
  const getBodies = () => server.requests.map(({ body }) => JSON.parse(body))
  return { ...server, createPost, getBodies, options: { allowHosts: [getHost(server)] } }
}

describe('a fork lists a POST that the server may have received', () => {
  test.each([
    ['a timeout', '/hang', { timeout: '300ms' }],
    ['an attempt timeout', '/hang', { attempt_timeout: '300ms' }],
    ['a 500', '/status/500', {}],
    ['a dropped connection', '/drop', {}],
    ['a reply that was not accepted', '/ok', { accept: '$.pay.body.paid == false' }],
  ])('after %s', async (_, path, fields) => {
    const { createPost, options, requests } = await startServer()
    const text = await finishRun(run([createPost(path, fields)], options))
    const plan = [createPost('/ok', { timeout: '1m' })]
    const sentCount = requests.length
    expect(previewFork(text, { plan })).toMatchObject({ repeats: ['pay'], noResult: ['pay'] })
    expect(() => fork(text, { ...options, plan })).toThrow('would repeat pay')
    await finishRun(fork(text, { ...options, plan, choices: { pay: 'repeat' } }))
    expect(requests).toHaveLength(sentCount + 1)
  })

  test('after a lost race', async () => {
    const { createPost, options, requests } = await startServer()
    const tools = { wait: { idempotent: true, run: () => vi.waitFor(() => void expect(requests).toHaveLength(1)) } }
    const plan = [createPost('/hang', { race_group: 'r' }), { id: 'rival', tool: 'wait', race_group: 'r' }]
    const text = await finishRun(run(plan, { ...options, tools }))
    expect(previewFork(text, { from: 'rival' }).repeats).toEqual(['pay'])
  })

  test('after its fallback value was used', async () => {
    const { createPost, options } = await startServer()
    const text = await finishRun(run([createPost('/status/503', { fallback: { value: 0 } })], options))
    expect(previewFork(text, { plan: [createPost('/ok')] })).toMatchObject({ repeats: ['pay'], noResult: [] })
  })

  test('if only an earlier attempt may have been received', async () => {
    const errors = [new Error('socket hang up'), new ToolError('refused', { noEffect: true })]
    const tools = { charge: () => Promise.reject(errors.shift()) }
    const node = { id: 'pay', tool: 'charge', retry: { max_attempts: 2, base_delay: 0 } }
    const text = await finishRun(run([node], { tools }))
    expect(previewFork(text, { plan: [{ ...node, timeout: '1m' }] }).repeats).toEqual(['pay'])
  })
})

test.each([
  ['was rejected with a 400', (server) => server.createPost('/status/400')],
  ['found nothing listening', (server) => (server.close(), server.createPost('/ok'))],
  ['had params that do not fit', (server) => ({ id: 'pay', tool: 'http', params: { url: server.url, method: 5 } })],
  [
    'was a fallback rejected with a 400',
    (server) => {
      const { tool, params } = server.createPost('/status/400')
      return { id: 'pay', type: 'code', params: { source: 'throw 1' }, fallback: { tool, params } }
    },
  ],
])('a fork needs no choice for a POST that %s', async (_, createNode) => {
  const server = await startServer()
  const text = await finishRun(run([createNode(server)], server.options))
  expect(previewFork(text, { plan: [server.createPost('/ok/2')] })).toMatchObject({ rerun: ['pay'], repeats: [] })
})

test('a preview marks a call whose params or input were edited, and leaves a reused one out of rerun', async () => {
  const { createPost, options } = await startServer()
  const createPlan = (amount, note) => ({
    input: { amount },
    nodes: [
      { id: 'note', type: 'code', params: { source: JSON.stringify(note) } },
      createPost('/ok', { depends_on: ['note'] }, { amount: '{{ $.input.amount }}' }),
    ],
  })
  const text = await finishRun(run(createPlan(5, 'a'), options))
  expect(previewFork(text, { plan: createPlan(7, 'a') })).toMatchObject({ repeats: ['pay'], edited: ['pay'] })
  expect(previewFork(text, { plan: createPlan(5, 'b'), choices: { pay: 'reuse' } })).toEqual({
    rerun: ['note'],
    reused: 1,
    repeats: ['pay'],
    noResult: [],
    edited: [],
  })
})

test.each(['reuse', 'simulate'])(
  'a fork of a fork that chose to %s a call, and never reached it, requires a new choice',
  async (choice) => {
    const { createPost, options, requests } = await startServer()
    const createPlan = (source) => [
      { id: 'first', type: 'code', params: { source } },
      createPost('/ok', { depends_on: ['first'] }),
    ]
    const original = await finishRun(run(createPlan('1'), options))
    const failed = await finishRun(
      fork(original, { ...options, plan: createPlan('throw 1'), choices: { pay: choice } }),
    )
    const plan = createPlan('2')
    expect(previewFork(failed, { plan })).toMatchObject({
      repeats: ['pay'],
      noResult: choice === 'reuse' ? [] : ['pay'],
    })
    const { nodes } = await fork(failed, { ...options, plan, choices: { pay: choice } }).result
    expect([nodes.pay.status, requests.length]).toEqual(['done', 1])
  },
)

describe('a call that has moved to another id waits for a decision', () => {
  test('after a rename, also across a resume', async () => {
    const { createPost, options, requests } = await startServer()
    const original = await finishRun(run([createPost('/ok')], options))
    const paused = await finishRun(fork(original, { ...options, plan: [createPost('/ok', { id: 'charge' })] }))
    const ask = vi.fn<() => object>(() => ({ yes: true }))
    expect((await resume(paused, options).result).status).toBe('paused')
    expect(requests).toHaveLength(1)
    expect((await resume(paused, { ...options, ask }).result).nodes.charge).toMatchObject({
      status: 'done',
      attempts: 1,
    })
    expect(ask.mock.calls.map(([question]) => question)).toMatchObject([
      { kind: 'cut_off', node: 'charge', repeatOf: 'pay' },
    ])
    expect(requests).toHaveLength(2)
  })

  test('after an item is inserted in its list', async () => {
    const { createPost, options, getBodies } = await startServer()
    const createPlan = (list) => [createPost('/ok', { for_each: list }, { to: '{{ $.item }}' })]
    const original = await finishRun(run(createPlan(['ann']), options))
    const forked = fork(original, {
      ...options,
      plan: createPlan(['bo', 'ann', 'cy']),
      choices: { 'pay[0]': 'simulate' },
      ask: () => ({ yes: false }),
    })
    expect((await forked.result).nodes['pay[1]'].error).toContain('would repeat that of "pay[0]"')
    expect(getBodies()).toEqual([{ to: 'ann' }, { to: 'cy' }])
  })

  test("if a reused item's list has changed, and never receives another item's result", async () => {
    const { createPost, options, getBodies } = await startServer()
    const lists = [
      ['ann', 'bo'],
      ['ann', 'cy'],
    ]
    const tools = { list: { idempotent: true, run: () => lists.shift() } }
    const plan = [{ id: 'list', tool: 'list' }, createPost('/ok', { for_each: '$.list' }, { to: '{{ $.item }}' })]
    const original = await finishRun(run(plan, { ...options, tools }))
    const choices = { 'pay[0]': 'reuse', 'pay[1]': 'reuse' }
    const paused = await finishRun(fork(original, { ...options, tools, from: 'list', choices }))
    expect(getBodies()).toHaveLength(2)
    const { nodes } = await resume(paused, { ...options, tools, ask: () => ({ yes: true }) }).result
    expect([nodes['pay[0]'].reused, nodes['pay[1]'].reused]).toEqual([true, false])
    expect(getBodies().slice(2)).toEqual([{ to: 'cy' }])
  })

  test('after a replan sends a call that timed out again', async () => {
    const { createPost, options, requests } = await startServer()
    const replan = () => [createPost('/hang', { id: 'pay_again' })]
    const plan = [createPost('/hang', { timeout: '300ms', on_failure: 'replan' })]
    const { nodes } = await run(plan, { ...options, replan, ask: () => ({ output: 'paid' }) }).result
    expect(nodes.pay_again).toMatchObject({ status: 'done', output: 'paid', attempts: 0 })
    expect(requests.length).toBeLessThanOrEqual(1)
  })
})

test('an interrupted call that the user marks as succeeded passes its output to its dependents, also if the log ends there', async () => {
  const { createPost, options, requests } = await startServer()
  const plan = [createPost('/hang'), { id: 'receipt', type: 'aggregate', depends_on: ['pay'] }]
  const handle = run(plan, options)
  await vi.waitFor(() => expect(requests).toHaveLength(1))
  handle.interrupt()
  const text = await finishRun(resume(await finishRun(handle), { ...options, ask: () => ({ output: { id: 7 } }) }))
  const upToDecision = text.slice(0, text.indexOf('\n', text.indexOf('"node_acted"')) + 1)
  expect((await resume(upToDecision, options).result).output).toEqual({ pay: { id: 7 } })
  expect(previewFork(text, { plan: [createPost('/ok')] })).toMatchObject({ repeats: ['pay'], noResult: [] })
  expect(requests).toHaveLength(1)
})
