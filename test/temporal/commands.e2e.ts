import { existsSync } from 'node:fs'
import { beforeAll, expect, test } from 'vitest'
import { createCliWorkspace } from '../support/cli.ts'
import { startMockServer, startMockModel, sendJson } from '../support/loopback.ts'
import { createTestCluster, omitTimestamps, TOOL_FLAGS } from './cluster.ts'

const cluster = createTestCluster()
beforeAll(() => cluster.startWorker().then(() => {}))

const APPROVAL_PLAN = {
  nodes: [
    { id: 'ok', type: 'approval', params: { message: 'Refund?' } },
    { id: 'refund', tool: 'echo', params: { note: '{{ $.ok.note }}' } },
  ],
}
const createHangingPlan = (name) => ({ nodes: [{ id: 'slow', tool: 'pay', params: { name, until: name } }] })
const getWorkflowStatus = async (id) => (await cluster.client.workflow.getHandle(id).describe()).status.name

test('a run has the same summary, run file and exit code as a local run', async () => {
  const { json, read } = createCliWorkspace({
    'plan.json': {
      input: { cities: ['北京', '🙂'] },
      nodes: [
        { id: 'a', tool: 'echo', params: { constructor: '{{ $.input.cities }}', n: '{{ $.input.n }}' } },
        { id: 'each', tool: 'echo', for_each: '$.input.cities', params: { city: '{{ $.item }}' } },
        { id: 'context', tool: 'context', depends_on: ['each'], params: { a: '{{ $.a }}' } },
        { id: 'safe', tool: 'flaky', params: { safe: true } },
        { id: 'unsafe', tool: 'flaky', params: { safe: false } },
        { id: 'sum', type: 'code', params: { source: 'return 1 + 2' } },
        { id: 'map', tool: 'map', fallback: { tool: 'echo', params: { instead: true } } },
      ],
    },
  })
  const args = ['run', 'plan.json', '--input', '{"n":7}']
  const local = await json([...args, ...TOOL_FLAGS])
  const remote = await json([...args, ...cluster.getFlags(), '--out', 'run.jsonl', '--id', 'same'])
  expect(omitTimestamps(remote.value)).toEqual(omitTimestamps(local.value))
  expect(remote.value.nodes).toMatchObject({ safe: { attempts: 2 }, unsafe: { attempts: 1 }, sum: { output: 3 } })
  expect([remote.code, local.code, await getWorkflowStatus('same')]).toEqual([1, 1, 'FAILED'])
  expect(read('run.jsonl')).toContain('"text":"one, two"')
  expect((await json(['replay', 'run.jsonl'])).value).toEqual(remote.value)

  await json(['attach', 'same', ...cluster.getFlags(), '--out', 'again.jsonl'])
  expect(read('again.jsonl')).toBe(read('run.jsonl'))
})

test('without a TTY, a question exits with 3 and the run waits for an answer', async () => {
  const { json, dagscope } = createCliWorkspace({ 'plan.json': APPROVAL_PLAN })
  const pausedResult = await json(['run', 'plan.json', ...cluster.getFlags(), '--id', 'asks', '--out', 'run.jsonl'])
  expect([pausedResult.code, pausedResult.value.status]).toEqual([3, 'paused'])
  expect(pausedResult.stderr).toContain(`dagscope attach --temporal ${cluster.address} asks`)
  const resumeResult = await dagscope(['resume', 'run.jsonl', '--approve', 'ok', ...TOOL_FLAGS])
  expect([resumeResult.code, resumeResult.stderr]).toEqual([
    2,
    expect.stringContaining('is a copy of a run on Temporal'),
  ])
  expect((await dagscope(['attach', 'asks', ...cluster.getFlags(), '--approve', 'refund'])).code).toBe(2)

  const attachResult = json(['attach', 'asks', ...cluster.getFlags(), '--wait'])
  await dagscope(['attach', 'asks', ...cluster.getFlags(), '--approve', 'ok', '--note', 'fine', '--detach'])
  expect(await attachResult).toMatchObject({ code: 0, value: { output: { note: 'fine' } } })
})

test('any Temporal client can start a run and send an answer, even before the question', async () => {
  const handle = await cluster.client.workflow.signalWithStart('dagscope', {
    workflowId: 'theirs',
    taskQueue: 'dagscope',
    args: [{ plan: JSON.stringify(APPROVAL_PLAN) }],
    signal: 'answer',
    signalArgs: [{ node: 'ok', yes: true, note: 'early' }],
  })
  expect(await handle.result()).toMatchObject({ status: 'done', output: { note: 'early' } })

  const invalidOptions = {
    workflowId: 'bad',
    taskQueue: 'dagscope',
    args: [{ plan: 'nodes: [{ id: a, tool: nope }]' }],
  }
  await expect(cluster.client.workflow.execute('dagscope', invalidOptions)).rejects.toMatchObject({
    cause: { type: 'invalid' },
  })
  expect((await createCliWorkspace().dagscope(['attach', 'bad', ...cluster.getFlags()])).stderr).toContain(
    'There is no tool "nope"',
  )
})

test('SIGINT detaches from the run, and --stop cancels it', async () => {
  const { start, json, dagscope } = createCliWorkspace({ 'plan.json': createHangingPlan('left') })
  const client = start(['run', 'plan.json', ...cluster.getFlags(), '--id', 'left', '--out', 'run.jsonl'])
  await expect.poll(() => client.output.stderr).toContain('continues')
  await expect.poll(() => cluster.listCalls('left')).toHaveLength(1)
  client.child.kill('SIGINT')
  expect([(await client.ended).code, await getWorkflowStatus('left')]).toEqual([130, 'RUNNING'])
  expect((await dagscope(['attach', 'left', ...cluster.getFlags(), '--retry', 'slow'])).stderr).toContain(
    'not been interrupted',
  )

  const { code, value } = await json(['attach', 'left', ...cluster.getFlags(), '--stop'])
  expect([code, value.status, value.nodes.slow.reason]).toEqual([1, 'cancelled', 'stopped'])
})

test('workflow cancellation stops a run, and a terminated run can be resumed locally', async () => {
  const { json, write, dagscope } = createCliWorkspace()
  for (const id of ['cancelled', 'terminated']) {
    write('plan.json', createHangingPlan(id))
    expect((await json(['run', 'plan.json', ...cluster.getFlags(), '--id', id, '--detach'])).value).toEqual({ id })
    await expect.poll(() => cluster.listCalls(id)).toHaveLength(1)
  }
  await cluster.client.workflow.getHandle('cancelled').cancel()
  expect((await json(['attach', 'cancelled', ...cluster.getFlags()])).value.status).toBe('cancelled')
  expect(await getWorkflowStatus('cancelled')).toBe('CANCELLED')

  await cluster.client.workflow.getHandle('terminated').terminate('by an operator')
  const ended = await dagscope(['attach', 'terminated', ...cluster.getFlags(), '--out', 'run.jsonl'])
  expect([ended.code, ended.stderr]).toEqual([1, expect.stringContaining('by an operator')])
  write('terminated', '')
  expect((await json(['resume', 'run.jsonl', '--retry', 'slow', ...TOOL_FLAGS])).value.status).toBe('done')
})

test.each([
  ['a tool that no worker has', 'nodes:\n  - { id: a, tool: ecko }', [], /plan.yaml:2:.*Did you mean "echo"/],
  ['a think with no model', 'nodes: [{ id: a, type: think, params: { prompt: hi } }]', [], /dagscope worker/],
  ["a worker's flag", 'nodes: [{ id: a, tool: echo }]', TOOL_FLAGS, /pass --tools to "dagscope worker"/],
  ['a store that the workers lack', 'nodes: [{ id: a, tool: echo }]', ['--store', '.'], /workers have no store/],
  ['a simulation', 'nodes: [{ id: a, tool: echo }]', ['--simulate'], /cannot be used with/],
])('%s is rejected before a workflow or output file is created', async (_, plan, flags, message) => {
  const { dagscope, path } = createCliWorkspace({ 'plan.yaml': plan })
  const { code, stderr } = await dagscope([
    'run',
    'plan.yaml',
    ...cluster.getFlags(),
    '--id',
    'no',
    '--out',
    'o',
    ...flags,
  ])
  expect([code, stderr, existsSync(path('o'))]).toEqual([2, expect.stringMatching(message), false])
  await expect(getWorkflowStatus('no')).rejects.toThrow(/not found/)
})

test("a duplicate id is rejected, and Temporal's environment variables set the address and namespace", async () => {
  const { dagscope } = createCliWorkspace({ 'plan.yaml': 'nodes: [{ id: a, tool: echo }]' })
  const runWithFixedId = () => dagscope(['run', 'plan.yaml', ...cluster.getFlags(), '--id', 'once'])
  expect((await runWithFixedId()).code).toBe(0)
  expect(await runWithFixedId()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('run "once" already exists'),
  })

  const env = { TEMPORAL_ADDRESS: cluster.address }
  expect((await dagscope(['attach', 'once'], { env })).code).toBe(0)
  expect((await dagscope(['attach', 'never'], { env })).stderr).toContain('There is no run "never"')
  const otherNamespaceResult = await dagscope(['attach', 'once'], { env: { ...env, TEMPORAL_NAMESPACE: 'other' } })
  expect(otherNamespaceResult.stderr).toMatch(/Namespace not found.*other/)
})

test("a worker's secrets are sent to their hosts, and are absent from the workflow history", async () => {
  const api = await startMockServer((response, { headers }) =>
    sendJson(response, 200, { echoed: headers.authorization }),
  )
  const model = await startMockModel('Hello')
  const { host } = new URL(api.url)
  await cluster.startWorker(
    'keys',
    ['--allow-host', host, '--secret', `TOKEN=${host}`, '--model', 'm', '--base-url', model.url],
    { TOKEN: 'hush-of-the-api', DAGSCOPE_API_KEY: 'hush-of-the-model' },
  )
  const { json } = createCliWorkspace({
    'plan.json': {
      nodes: [
        { id: 'get', tool: 'http', params: { url: api.url, auth: { secret: 'TOKEN' } } },
        { id: 'say', type: 'think', depends_on: ['get'], params: { prompt: 'Greet' } },
      ],
    },
  })
  expect((await json(['run', 'plan.json', ...cluster.getFlags('keys'), '--id', 'keys'])).value.output).toBe('Hello')
  expect(api.requests[0].headers.authorization).toBe('Bearer hush-of-the-api')
  expect(model.requests[0].headers.authorization).toBe('Bearer hush-of-the-model')
  const historyText = collectStrings(await cluster.fetchHistory('keys')).join()
  expect(historyText).toContain('echoed')
  expect(historyText).not.toContain('hush')
})

function collectStrings(value) {
  if (typeof value === 'string' || value instanceof Uint8Array) return [Buffer.from(value).toString()]
  return typeof value === 'object' && value ? Object.values(value).flatMap(collectStrings) : []
}
