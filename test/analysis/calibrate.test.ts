import { expect, test } from 'vitest'
import { simulateFromRuns } from '../../src/index.ts'
import { parseDurationMs } from '../../src/plan/values/duration.ts'
import { createList, simulatePlan, createSimulatedNode } from '../support/plans.ts'
import { recordRun } from './support.ts'

/** Exact timings require the virtual clock, so this simulates `plan` and rewrites the header's `mode` to `real`. */
async function calibratePlan(plan) {
  return simulateFromRuns([(await recordRun(plan)).replace('"mode":"simulated"', '"mode":"real"')])
}

test('fits the failure rate and latest output of a real run, and escapes template braces in the output', async () => {
  const output = { text: ['{{ $.secret }} {{{$', '{{ $'] }
  const t = async (_, { attempt }) => (attempt < 2 ? Promise.reject(new Error('503')) : output)
  const node = { id: '1-a', tool: 't', retry: { base_delay: 0 }, for_each: [1] }
  const script = simulateFromRuns([await recordRun([node], { simulate: false, tools: { t } })]).get('1-a')
  expect(script.fail_rate).toBe(0.5)
  const calibratedNode = { ...node, simulate: { ...script, fail_rate: 0 } }
  expect((await simulatePlan({ nodes: [calibratedNode] })).output).toEqual([output])
  expect((await simulatePlan({ nodes: [{ ...calibratedNode, for_each: undefined }] })).output).toEqual(output)
})

test('ignores simulated runs', async () => {
  expect(simulateFromRuns([await recordRun([createSimulatedNode('a', 5)])]).size).toBe(0)
})

test('treats the latency of a race loser as a lower bound', async () => {
  const scripts = await calibratePlan([
    createSimulatedNode('a', 10, { race_group: 'r' }),
    createSimulatedNode('b', 500, { race_group: 'r' }),
  ])
  expect(Object.fromEntries(scripts)).toEqual({
    a: { latency: '10ms', fail_rate: 0, output: 'a' },
    b: { latency: '500ms' },
  })
})

test('recovers a log-normal latency whose tail is censored by timeouts', async () => {
  const script = { latency: { median: '100ms', p99: '1s' }, fail_rate: 0.2 }
  const node = createSimulatedNode('e', 0, {
    for_each: createList(3000, Number),
    attempt_timeout: '400ms',
    simulate: script,
  })
  const { latency, fail_rate: failRate } = (await calibratePlan([node])).get('e')
  expect(parseDurationMs(latency.median) / 100).toBeCloseTo(1, 1)
  expect(Math.abs(parseDurationMs(latency.p99) - 1000)).toBeLessThan(150)
  expect(failRate).toBeCloseTo(0.2, 1)
})
