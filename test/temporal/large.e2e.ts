import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { createCliWorkspace } from '../support/cli.ts'
import { createList } from '../support/plans.ts'
import { createTestCluster, omitTimestamps, TOOL_FLAGS } from './cluster.ts'

const cluster = createTestCluster({ config: { 'limit.historyCount.suggestContinueAsNew': 40 } })
const STORE_FLAGS = ['--store', cluster.store]
beforeAll(() => Promise.all([cluster.startWorker('stored', STORE_FLAGS), cluster.startWorker('bare')]).then(() => {}))

const MB = 2 ** 20

function createChainsPlan(chainCount, length) {
  const createNode = (index) => ({
    id: `n${index}`,
    tool: 'echo',
    params: { head: index < chainCount ? index : `{{ $.n${index - chainCount}.head }}` },
  })
  return { settings: { concurrency: chainCount }, nodes: createList(chainCount * length, createNode) }
}

test('continue-as-new preserves timers, questions and buffered answers, and repeats no call', async () => {
  const plan = {
    settings: { concurrency: 3 },
    nodes: [
      { id: 'asked', type: 'approval' },
      { id: 'timed', type: 'approval', timeout: '3s' },
      { id: 'gate', tool: 'read', params: { name: 'gate', until: 'gate' } },
      {
        id: 'each',
        tool: 'pay',
        depends_on: ['gate'],
        for_each: createList(40, String),
        params: { name: 'each', until: '.' },
      },
      { id: 'early', type: 'approval', depends_on: ['each'] },
    ],
  }
  const { json, dagscope, read } = createCliWorkspace({ 'plan.json': plan })
  await dagscope(['run', 'plan.json', ...cluster.getFlags('bare'), '--id', 'long', '--detach'])
  await dagscope(['attach', 'long', ...cluster.getFlags(), '--approve', 'early', '--detach'])
  const remote = json(['attach', 'long', ...cluster.getFlags(), '--wait', '--out', 'run.jsonl'])
  cluster.releaseCalls('gate')
  await expect.poll(() => cluster.listCalls('each')).toHaveLength(40)
  await dagscope(['attach', 'long', ...cluster.getFlags(), '--approve', 'asked', '--detach'])

  const { value } = await remote
  expect(value.nodes).toMatchObject({
    asked: { status: 'done' },
    early: { status: 'done' },
    timed: { reason: 'rejected' },
  })
  expect(await cluster.countExecutions('long')).toBeGreaterThan(2)
  expect(cluster.listCalls('each')).toHaveLength(40)
  expect(read('run.jsonl')).not.toMatch(/cut_off|run_paused/)
})

test('large plans, outputs and logs use the store, which a client needs only to send a large plan', async () => {
  const nodes = [
    { id: 'big', tool: 'text', params: { length: 5 * MB } },
    { id: 'each', tool: 'length', for_each: createList(12, String), params: { text: '{{ $.big }}' } },
    { id: 'given', tool: 'length', depends_on: ['each'], params: { text: '{{ $.input.text }}' } },
  ]
  const { json, dagscope } = createCliWorkspace({ 'plan.json': { input: { text: '🙂'.repeat(MB) }, nodes } })
  const rejectedResult = await dagscope(['run', 'plan.json', ...cluster.getFlags('stored')])
  expect([rejectedResult.code, rejectedResult.stderr]).toEqual([2, expect.stringMatching(/plan.* is 4.0 MB.*--store/)])

  await dagscope(['run', 'plan.json', ...cluster.getFlags('stored'), ...STORE_FLAGS, '--id', 'big', '--detach'])
  const { value } = await json(['attach', 'big', ...cluster.getFlags()])
  expect(value.nodes.each.output).toEqual(createList(12, () => 5 * MB))
  expect(value.nodes.given.params.text === '🙂'.repeat(MB)).toBe(true)
  expect(await cluster.countExecutions('big')).toBeGreaterThan(1)
  expect(readdirSync(join(cluster.store, 'big')).length).toBeGreaterThan(2)
})

test('without a store, oversized payloads fail with a size error, and large calls are split across workflow tasks', async () => {
  const nodes = [
    { id: 'output', tool: 'text', params: { length: 3 * MB } },
    { id: 'half', tool: 'text', params: { length: 800_000 } },
    { id: 'call', tool: 'length', params: { text: '{{ $.half }}{{ $.half }}' } },
    { id: 'each', tool: 'length', for_each: createList(5, String), params: { text: '{{ $.half }}' } },
    { id: 'more', tool: 'echo', params: { text: '{{ $.half }}!' } },
    { id: 'most', tool: 'echo', params: { text: '{{ $.half }}?' } },
  ]
  const { json, dagscope } = createCliWorkspace({ 'plan.json': { nodes }, 'many.json': createChainsPlan(1, 5001) })
  const { value } = await json(['run', 'plan.json', ...cluster.getFlags('bare')])
  expect(value.nodes.output.error).toMatch(/output of "text" is 3.0 MB.*--store/)
  expect(value.nodes.call.error).toMatch(/The call.* is 2.3 MB.*--store/)
  expect(value.nodes.each.output).toEqual(createList(5, () => 800_000))
  expect(value.nodes.most.status).toBe('done')

  const manyNodesResult = await dagscope(['run', 'many.json', ...cluster.getFlags('bare')])
  expect([manyNodesResult.code, manyNodesResult.stderr]).toEqual([
    2,
    expect.stringContaining('more than 5,000 nodes needs a store'),
  ])
})

test('a plan of 20,000 nodes completes', { timeout: 1_200_000 }, async () => {
  const { json } = createCliWorkspace({ 'plan.json': createChainsPlan(200, 100) })
  const { code, value } = await json([
    'run',
    'plan.json',
    ...cluster.getFlags('stored'),
    ...STORE_FLAGS,
    '--id',
    'wide',
  ])
  expect(code).toBe(0)
  expect(omitTimestamps(value)).toEqual(omitTimestamps((await json(['run', 'plan.json', ...TOOL_FLAGS])).value))
  const executionCount = await cluster.countExecutions('wide')
  expect(executionCount).toBeGreaterThan(1)
  console.log(`20,000 nodes took ${Math.round(value.duration_ms / 1000)} s, in ${executionCount} histories.`)
})
