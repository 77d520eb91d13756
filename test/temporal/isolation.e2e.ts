import { Worker } from '@temporalio/worker'
import { expect, test } from 'vitest'
import { LOG_QUERY } from '../../src/node/temporal/protocol.ts'
import { createDeepValue } from '../property/random-expression.ts'
import { createCliWorkspace } from '../support/cli.ts'
import { createList } from '../support/plans.ts'
import { createTestCluster, WORKFLOWS_PATH } from './cluster.ts'

const cluster = createTestCluster()

test('a workflow matches regular expressions in linear time, and an infinite loop does not block another script', async () => {
  await cluster.startWorker()
  const { json } = createCliWorkspace({
    'plan.json': {
      input: { text: `${'a'.repeat(100)}!` },
      nodes: [
        { id: 'skipped', tool: 'echo', condition: "match($.input.text, '(a+)+')" },
        { id: 'matched', tool: 'echo', condition: "match($.input.text, '\\\\p{Ll}+!')" },
        { id: 'endless', type: 'code', params: { source: 'for (;;);' } },
        { id: 'quick', type: 'code', params: { source: '6 * 7' } },
      ],
    },
  })
  const { value } = await json(['run', 'plan.json', ...cluster.getFlags()])
  expect(value.nodes).toMatchObject({
    skipped: { reason: 'condition' },
    matched: { status: 'done' },
    endless: { error: expect.stringMatching(/limit of 2 s/) },
    quick: { output: 42 },
  })
})

test('a for_each with an expensive path does not block other nodes, stops on a signal, and replays', async () => {
  await cluster.startWorker('costly')
  const plan = {
    input: { deep: createDeepValue(100) },
    nodes: [
      {
        id: 'loop',
        tool: 'echo',
        for_each: createList(1000, Number),
        params: { v: '{{ $.input.deep..*..*..*..*..x }}' },
      },
      { id: 'independent', tool: 'echo' },
    ],
  }
  const workflowId = 'costly'
  const handle = await cluster.client.workflow.start('dagscope', { workflowId, taskQueue: 'costly', args: [{ plan }] })
  const readLog = async () => new TextDecoder().decode(await handle.query(LOG_QUERY))
  await expect.poll(readLog, { timeout: 60_000 }).toMatch(/"node_settled","node":"independent"/)
  const { value } = await createCliWorkspace().json(['attach', workflowId, ...cluster.getFlags(), '--stop'])
  expect([value.status, value.nodes.independent.status]).toEqual(['cancelled', 'done'])
  expect([value.nodes['loop[0]'].reason, value.nodes['loop[200]'].reason]).toEqual(['bad_input', 'stopped'])
  await Worker.runReplayHistory({ workflowsPath: WORKFLOWS_PATH }, await handle.fetchHistory(), workflowId)
})
