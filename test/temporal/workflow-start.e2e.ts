import { expect, test } from 'vitest'
import { connectWorker, createWorker } from '../../src/node/temporal/worker.ts'
import { createCliWorkspace } from '../support/cli.ts'
import { createList } from '../support/plans.ts'
import { createTestCluster, WORKFLOWS_PATH } from './cluster.ts'

const cluster = createTestCluster({ config: { 'limit.historyCount.suggestContinueAsNew': 20 } })

const ECHO_PLAN = { nodes: [{ id: 'a', tool: 'echo' }] }
/** Starts a workflow on a task queue with no worker yet, so that queries arrive with its first workflow task. */
const enqueueWorkflow = (id, plan) =>
  cluster.client.workflow.start('dagscope', { taskQueue: id, workflowId: id, args: [{ plan }] })

test('a query that arrives with the first workflow task is answered', async () => {
  const run = await enqueueWorkflow('asked', ECHO_PLAN)
  const [page] = await Promise.all([run.query('log'), cluster.startWorker('asked')])
  const { log } = await run.result()
  expect(Buffer.from(page).toString()).toBe(log.slice(0, page.length))
})

test('attaching before the run starts prints no warning', async () => {
  await enqueueWorkflow('early', ECHO_PLAN)
  const attachResult = createCliWorkspace().json(['attach', 'early', ...cluster.getFlags()])
  await cluster.startWorker('early')
  const { code, value, stderr } = await attachResult
  expect([code, value.status]).toEqual([0, 'done'])
  expect(stderr).not.toContain('Retrying')
})

test('attach reports the cause if the run fails validation while it waits', async () => {
  await enqueueWorkflow('refused', { nodes: [{ id: 'a', tool: 'nope' }] })
  const attachResult = createCliWorkspace().dagscope(['attach', 'refused', ...cluster.getFlags()])
  await cluster.startWorker('refused')
  expect(await attachResult).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/rejected.*There is no tool "nope"/s),
  })
})

test('attach reports a run that was terminated before it started', async () => {
  await (await enqueueWorkflow('never', ECHO_PLAN)).terminate('wrong queue')
  expect(await createCliWorkspace().dagscope(['attach', 'never', ...cluster.getFlags()])).toMatchObject({
    code: 2,
    stderr: 'The run was terminated before it started, and nothing was run. wrong queue\n',
  })
})

test('attach returns all completed nodes of a run that was terminated just after continue-as-new', async () => {
  // The worker cannot decode the continuation state, as if its store were unreachable, so the second execution never
  // starts.
  const codec = {
    encode: async (payloads) => payloads,
    async decode(payloads) {
      if (payloads.some(({ data }) => Buffer.from(data ?? '').includes('"answers"'))) throw new Error('out of reach')
      return payloads
    },
  }
  const clusterConfig = {
    connection: { address: cluster.address },
    namespace: 'default',
    taskQueue: 'stuck',
    dataConverter: { payloadCodecs: [codec] },
  }
  let callCount = 0
  const connection = await connectWorker(clusterConfig, () => {})
  const settings = { workflowsPath: WORKFLOWS_PATH, slots: 1, graceMs: 0, heartbeatTimeoutMs: 60_000 }
  const worker = await createWorker(connection, clusterConfig, { tools: { count: () => ++callCount } }, settings)

  await worker.runUntil(async () => {
    const nodes = createList(15, (index) => ({ id: `n${index}`, tool: 'count' }))
    const run = await enqueueWorkflow('stuck', { settings: { concurrency: 1 }, nodes })
    await expect.poll(() => cluster.countExecutions('stuck')).toBe(2)
    await run.terminate('stuck for good')
    const { code, value, stderr } = await createCliWorkspace().json(['attach', 'stuck', ...cluster.getFlags()])
    expect([code, stderr]).toEqual([1, expect.stringContaining('stuck for good')])
    const outputs = Object.values(value.nodes).flatMap(({ status, output }) => (status === 'done' ? [output] : []))
    expect(callCount).toBeGreaterThan(0)
    expect(outputs).toEqual(createList(callCount, (index) => index + 1))
  })
  await connection.close()
})
