import { expect, test, vi } from 'vitest'
import { SOLO_NODE_ID, createSoloState } from '../../src/analysis/fork/solo.ts'
import { readRun } from '../../src/formats/run-file/run-file.ts'
import { criticalPath, diff, fork, previewFork, replay, run, why, writeRun } from '../../src/index.ts'
import { beginRun } from '../../src/runtime/run.ts'
import { startMockServer, sendJson } from '../support/loopback.ts'
import { createFailingSimulation, createHangingTool, createSimulatedNode, type SpyFunction } from '../support/plans.ts'

async function finishRun({ result, log }) {
  await result
  return writeRun(log)
}

/**
 * Runs a plan against a mock server. The returned `runFork` forks that run and returns the paths that the fork
 * requested.
 */
async function recordRun() {
  const server = await startMockServer((response, { url }) => sendJson(response, 200, { url }))
  const createHttpNode = (id, path = id, fields = {}) => ({
    id,
    tool: 'http',
    params: { url: `${server.url}/${path}` },
    ...fields,
  })
  const inner = {
    id: 'inner',
    type: 'group',
    nodes: [createHttpNode('x'), createHttpNode('y', 'y', { depends_on: ['x'] })],
  }
  const plan = {
    input: { list: ['p', 'q', 'r'], word: 'w' },
    nodes: [
      createHttpNode('first'),
      {
        id: 'outer',
        type: 'group',
        depends_on: ['first'],
        nodes: [inner, createHttpNode('side', 'side-{{ $.input.word }}')],
      },
      createHttpNode('each', '{{ $.item }}', { for_each: '$.input.list' }),
      createHttpNode('last', 'last', { depends_on: ['outer', 'each'] }),
    ],
  }
  const allowHosts = [new URL(server.url).host]
  const text = await finishRun(run(plan, { allowHosts }))
  const runFork = async (options) => {
    server.requests.length = 0
    const forked = await finishRun(fork(text, { ...options, allowHosts }))
    expect(replay(forked).status).toBe('done')
    return { forked, paths: server.requests.map(({ url }) => url.slice(1)).toSorted() }
  }
  return { plan, text, runFork }
}

test.each([
  ['a late node', () => ({ from: 'last' }), ['last']],
  ['a node in a nested group', () => ({ from: 'outer/inner/y' }), ['last', 'y']],
  ['one item', () => ({ from: 'each[1]' }), ['last', 'q']],
  ['a pin', () => ({ pins: { 'outer/inner/x': 1 } }), ['last', 'y']],
  [
    'a changed list',
    (plan) => ({ plan: { ...plan, input: { list: ['p', 'Q', 'r', 's'], word: 'w' } } }),
    ['Q', 'last', 's'],
  ],
  ['a changed input', (plan) => ({ plan: { ...plan, input: { ...plan.input, word: 'v' } } }), ['last', 'side-v']],
  ['an edited child', (plan) => ({ plan: JSON.stringify(plan).replace('/x"', '/X"') }), ['X', 'last', 'y']],
  ['a removed node', (plan) => ({ plan: { ...plan, nodes: plan.nodes.slice(0, -1) } }), []],
  [
    'new labels',
    (plan) => ({
      plan: { ...plan, nodes: plan.nodes.map((node) => ({ ...node, name: 'n', simulate: { latency: '1s' } })) },
    }),
    [],
  ],
])('a fork for %s calls only the affected nodes', async (_, createOptions, expected) => {
  const { plan, runFork } = await recordRun()
  expect((await runFork(createOptions(plan))).paths).toEqual(expected)
})

test('reused nodes keep their outputs, and `why`, `diff` and `criticalPath` reflect the reuse', async () => {
  const { text, runFork } = await recordRun()
  const { forked } = await runFork({ from: 'last' })
  const { output, params } = replay(text).nodes['outer/inner/x']
  expect(replay(forked).nodes['outer/inner/x']).toMatchObject({ output, params, reused: true, ended_ms: 0 })
  expect(why(forked, 'first').outcome.sentence).toContain('reused')
  expect(diff(text, forked).first).toBeNull()
  expect(criticalPath(forked)).toEqual(['last'])
})

const chain = {
  nodes: [
    createSimulatedNode('a', 10),
    createSimulatedNode('b', 10, { depends_on: ['a'] }),
    createSimulatedNode('c', 10, { depends_on: ['b'] }),
  ],
}

test('a fork at a timestamp runs the nodes that had not finished by then', async () => {
  expect(previewFork(await finishRun(run(chain, { simulate: true })), { at: 15 })).toEqual({
    rerun: ['b', 'c'],
    reused: 1,
    repeats: [],
    noResult: [],
    edited: [],
  })
})

test('a side effect is repeated only by choice, with a new idempotency key, and a fork of the fork requires a new choice', async () => {
  const t = vi.fn<SpyFunction>((_, { idempotencyKey }) => idempotencyKey)
  const tools = { t }
  const text = await finishRun(run(chain, { tools }))
  expect(() => fork(text, { tools, from: 'a' })).toThrow('would repeat b, c')
  const forked = await finishRun(fork(text, { tools, from: 'a', choices: { b: 'reuse', c: 'simulate' } }))
  const [before, after] = [replay(text).nodes, replay(forked).nodes]
  expect(t).toHaveBeenCalledTimes(4)
  expect(after).toMatchObject({ b: { reused: true, output: before.b.output }, c: { made_up: true } })
  expect(after.a.output).not.toBe(before.a.output)
  expect(previewFork(forked, { from: 'a' }).repeats).toEqual(['b', 'c'])
})

test.each(['interrupt', 'stop'])('a side effect that was aborted by %s is repeated only by choice', async (command) => {
  const { tool, started } = createHangingTool()
  const handle = run(chain, { tools: { t: tool } })
  await started
  handle[command]()
  const text = await finishRun(handle)
  const tools = { t: vi.fn<SpyFunction>() }
  expect(previewFork(text)).toMatchObject({ repeats: ['a'], noResult: ['a'] })
  expect(previewFork(text, { from: 'a' }).repeats).toEqual([])
  expect(() => fork(text, { tools })).toThrow('would repeat a')
  expect(() => fork(text, { tools, choices: { a: 'reuse' } })).toThrow('no result to reuse')
  await finishRun(fork(text, { tools, choices: { a: 'simulate' } }))
  expect(tools.t).toHaveBeenCalledTimes(2)
})

test.each([
  ['redefined', 'after'],
  ['dropped', 'other'],
])('a fork keeps a node that a replan %s, although a simultaneous failure would have skipped it', async (_, id) => {
  const nodes = [
    { id: 'first', tool: 't', simulate: createFailingSimulation() },
    {
      id: 'second',
      tool: 't',
      on_failure: 'replan',
      simulate: { ...createFailingSimulation(), replan: [createSimulatedNode(id, 10)] },
    },
    createSimulatedNode('after', 10, { depends_on: ['first', 'second'] }),
  ]
  const text = await finishRun(run({ nodes }, { simulate: true }))
  const listOutcomes = (log) => Object.entries(replay(log).nodes).map(([key, node]) => [key, node.status, node.reason])
  expect(listOutcomes(await finishRun(fork(text)))).toEqual(listOutcomes(text))
})

test('an invalid fork request is rejected', async () => {
  const text = await finishRun(run(chain, { simulate: true }))
  expect(() => fork(text, { from: 'bb' })).toThrow('Did you mean "b"?')
  expect(() => fork(text, { pins: { nope: 1 } })).toThrow('Cannot pin "nope"')
  expect(() => fork(text, { from: 'c', plan: { nodes: chain.nodes.slice(0, 2) } })).toThrow('incompatible with the run')
})

test('a large value that passes through several nodes is stored once in the fork', async () => {
  const createPassNode = (id, from) => ({ id, tool: 'pass', params: { value: `{{ $.${from} }}` } })
  const tools = { big: () => ({ text: 'x'.repeat(100_000) }), pass: ({ value }) => value }
  const text = await finishRun(
    run({ nodes: [{ id: 'a', tool: 'big' }, createPassNode('b', 'a'), createPassNode('c', 'b')] }, { tools }),
  )
  const forked = await finishRun(fork(text, { tools, from: 'c' }))
  expect(forked.length).toBeLessThan(110_000)
  expect(replay(forked).output).toEqual(tools.big())
})

test('a call run in isolation gets its recorded inputs, and templates in its params are not evaluated', async () => {
  const tools = {
    t: () => '{{ $.a }}',
    look: (params, { upstream, unreferenced }) => ({ params, upstream, unreferenced }),
  }
  const look = {
    id: 'look',
    tool: 'look',
    for_each: [7],
    depends_on: ['b'],
    params: { 'a b': '{{ $.a }}', n: '{{ $.item }}' },
  }
  const source = readRun(await finishRun(run({ nodes: [...chain.nodes, look] }, { tools })))
  const runSolo = async (params) =>
    (await beginRun(createSoloState(source, 'look[0]', params), { tools }).result).nodes[SOLO_NODE_ID].output
  expect(await runSolo()).toEqual(source.findNode('look[0]').output)
  expect((await runSolo({ n: '{{ $.b }}' })).params).toEqual({ n: '{{ $.b }}' })
  expect(() => createSoloState(source, 'look')).toThrow('makes no call')
})
