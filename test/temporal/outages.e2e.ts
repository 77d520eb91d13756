import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { replay } from '../../src/index.ts'
import { createCliWorkspace } from '../support/cli.ts'
import { startMockServer, sendJson } from '../support/loopback.ts'
import { createList } from '../support/plans.ts'
import { createTestCluster, omitTimestamps, TOOL_FLAGS } from './cluster.ts'

const cluster = createTestCluster({ durable: true })
const SHORT_HEARTBEAT_FLAGS = ['--heartbeat-timeout', '5']

const createBlockingNode = (tool, name, fields = {}) => ({ id: name, tool, params: { name, until: name }, ...fields })

async function waitForFirstCall(name) {
  await expect.poll(() => cluster.listCalls(name)).toHaveLength(1)
  return cluster.listCalls(name)[0]
}

test('a run matches a local run after one of two workers is killed and the server restarts', async () => {
  const workers = await Promise.all([
    cluster.startWorker('two', SHORT_HEARTBEAT_FLAGS),
    cluster.startWorker('two', SHORT_HEARTBEAT_FLAGS),
  ])
  const { json, write, read } = createCliWorkspace({
    'plan.json': {
      nodes: [
        { id: 'paid', tool: 'pay', params: { name: 'paid', until: '.' } },
        {
          id: 'tries',
          tool: 'flaky',
          for_each: createList(4, String),
          params: { safe: true },
          retry: { base_delay: '1ms' },
        },
        createBlockingNode('read', 'first', { depends_on: ['paid', 'tries'] }),
        createBlockingNode('read', 'second', { depends_on: ['first'] }),
        { id: 'each', tool: 'echo', for_each: createList(20, String), params: { of: '{{ $.second }} {{ $.item }}' } },
      ],
    },
  })
  const remote = json(['run', 'plan.json', ...cluster.getFlags('two'), '--id', 'two', '--out', 'run.jsonl'])

  const { pid, idempotencyKey } = await waitForFirstCall('first')
  await workers.find((worker) => worker.pid === pid).kill()
  cluster.releaseCalls('first')
  await waitForFirstCall('second')
  await cluster.restartServer()
  cluster.releaseCalls('second')

  const { code, value } = await remote
  expect(value.error ?? null).toBeNull()
  for (const fileName of ['first', 'second']) write(fileName, '')
  expect(omitTimestamps(value)).toEqual(omitTimestamps((await json(['run', 'plan.json', ...TOOL_FLAGS])).value))
  expect([code, cluster.listCalls('paid').length]).toEqual([0, 1])
  const remainingWorker = workers.find((worker) => worker.pid !== pid)
  expect(cluster.listCalls('first')[1]).toEqual({ name: 'first', attempt: 1, idempotencyKey, pid: remainingWorker.pid })

  // The client queried the log from both workers. The log of a finished run requires no worker.
  await remainingWorker.kill()
  await json(['attach', 'two', ...cluster.getFlags(), '--out', 'again.jsonl'])
  expect(read('again.jsonl')).toBe(read('run.jsonl'))
})

/** Starts one worker and a run on it, and waits until the run is blocked on an approval. */
async function startRunAwaitingApproval(id) {
  const worker = await cluster.startWorker(id)
  const plan = {
    nodes: [
      { id: 'ask', type: 'approval' },
      { id: 'next', tool: 'echo', depends_on: ['ask'] },
    ],
  }
  const run = await cluster.client.workflow.start('dagscope', { taskQueue: id, workflowId: id, args: [{ plan }] })
  await expect.poll(async () => Buffer.from(await run.query('log')).toString()).toContain('"approval"')
  return { worker, run, approve: () => run.signal('answer', { node: 'ask', yes: true }) }
}

test("a query that reaches a new worker just before a workflow task does not rewind the run's clock", async () => {
  const { worker, run, approve } = await startRunAwaitingApproval('ahead')
  await cluster.startWorker('ahead')
  await worker.kill()
  // The query and the task each wait five seconds for the dead worker, and then go to the other worker.
  const queryResult = run.query('log').catch(() => {})
  await sleep(2000)
  await approve()
  await queryResult
  const { log } = await run.result()
  expect(replay(log).nodes.ask.ended_ms).toBeGreaterThan(2000)
  expect(Buffer.from(await run.query('log')).toString()).toBe(log)
})

test('a run that was terminated with an unprocessed answer still returns its log', async () => {
  const { worker, run, approve } = await startRunAwaitingApproval('unread')
  await worker.kill()
  await approve()
  await run.terminate('given up')
  await cluster.startWorker('unread')
  const { json, read } = createCliWorkspace({})
  await json(['attach', 'unread', ...cluster.getFlags(), '--out', 'run.jsonl'])
  expect(read('run.jsonl')).toContain('"node":"ask"')
})

test('a side effect whose worker died is repeated only with --retry', async () => {
  const ids = ['charge', 'mail', 'ship']
  const { json } = createCliWorkspace({ 'plan.json': { nodes: ids.map((id) => createBlockingNode('pay', id)) } })
  const firstWorker = await cluster.startWorker('lost', SHORT_HEARTBEAT_FLAGS)
  const pausedResult = json(['run', 'plan.json', ...cluster.getFlags('lost'), '--id', 'lost'])
  await Promise.all(ids.map(waitForFirstCall))
  await firstWorker.kill()
  cluster.releaseCalls('charge')
  await cluster.startWorker('lost')

  expect(await pausedResult).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('--retry charge or --fail charge'),
  })
  expect(cluster.listCalls('charge')).toHaveLength(1)
  const decisions = ['--retry', 'charge', '--fail', 'mail', '--succeed', 'ship={"parcel":7}']
  const { value } = await json(['attach', 'lost', ...cluster.getFlags(), ...decisions])
  expect(value.nodes.ship).toMatchObject({ status: 'done', output: { parcel: 7 } })
  expect(value.nodes).toMatchObject({ charge: { status: 'done', attempts: 1 }, mail: { status: 'failed' } })
  expect(ids.map((id) => cluster.listCalls(id).length)).toEqual([2, 1, 1])
})

test('on SIGTERM, a worker lets calls finish and aborts those that exceed the grace period', async () => {
  const { json } = createCliWorkspace({
    'plan.json': { nodes: [createBlockingNode('pay', 'brief'), createBlockingNode('read', 'endless')] },
  })
  const stoppingWorker = await cluster.startWorker('grace', ['--grace', '3', '--heartbeat-timeout', '600'])
  const remote = json(['run', 'plan.json', ...cluster.getFlags('grace')])
  await Promise.all(['brief', 'endless'].map(waitForFirstCall))
  const ended = stoppingWorker.kill('SIGTERM')
  await expect.poll(() => stoppingWorker.output).toContain('Shutting down')
  cluster.releaseCalls('brief')
  expect(await ended).toBe(0)

  cluster.releaseCalls('endless')
  await cluster.startWorker('grace')
  expect((await remote).value.status).toBe('done')
  expect([cluster.listCalls('brief').length, cluster.listCalls('endless').length]).toEqual([1, 2])
})

test("a race loser's request is aborted on another worker", async () => {
  const api = await startMockServer(async (response, { url }) => {
    await expect.poll(() => api.requests).toHaveLength(2)
    if (url === '/quick') sendJson(response, 200, { won: true })
  })
  const flags = ['--slots', '1', '--allow-host', new URL(api.url).host]
  await Promise.all([cluster.startWorker('race', flags), cluster.startWorker('race', flags)])
  const createRaceNode = (id) => ({ id, tool: 'http', race_group: 'race', params: { url: `${api.url}/${id}` } })
  // The approval keeps the workflow open, so that workflow completion cannot be the cause of the abort.
  const nodes = [createRaceNode('quick'), createRaceNode('slow'), { id: 'ok', type: 'approval', depends_on: ['race'] }]
  const { value } = await createCliWorkspace({ 'plan.json': { nodes } }).json([
    'run',
    'plan.json',
    ...cluster.getFlags('race'),
    '--id',
    'race',
  ])
  expect(value.nodes).toMatchObject({ quick: { status: 'done' }, slow: { reason: 'race_lost' } })

  await api.requests.find(({ url }) => url === '/slow').closed
  const listWorkerIdentities = async (kind) =>
    (await cluster.fetchHistory('race')).flatMap((event) => event[`activityTask${kind}EventAttributes`]?.identity ?? [])
  await expect.poll(() => listWorkerIdentities('Canceled')).toHaveLength(1)
  expect(await listWorkerIdentities('Canceled')).not.toEqual(await listWorkerIdentities('Completed'))
})
