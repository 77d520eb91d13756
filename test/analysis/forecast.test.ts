import { expect, test } from 'vitest'
import { defineTool, forecast, sampleSeed } from '../../src/index.ts'
import { createList, simulatePlan } from '../support/plans.ts'
import { createDependsOn } from './support.ts'

const runs = 4000
const uniform = { min: 0, max: '1s' }
const createCallNode = (id, script, fields = {}) => ({ id, tool: 't', simulate: script, ...fields })

/** Asserts that `actual` is within four standard errors of `expected`. */
function expectNear(actual, expected, deviation = Math.sqrt(expected * (1 - expected))) {
  expect(Math.abs(actual - expected)).toBeLessThan((4 * deviation) / Math.sqrt(runs))
}

test('retry statistics match the geometric series', async () => {
  const retry = { max_attempts: 3, base_delay: '100ms', jitter: 0 }
  const result = await forecast(
    { nodes: [createCallNode('a', { latency: '100ms', fail_rate: 0.4 }, { retry })] },
    { runs },
  )
  expectNear(result.success_rate, 1 - 0.4 ** 3)
  expectNear(result.nodes.a.failure_rate, 0.4 ** 3)
  expectNear(result.duration_ms.mean, 100 + 0.4 * 200 + 0.4 ** 2 * 300, 182)
  expect(result.duration_ms).toMatchObject({ p50: 100, p95: 600, p99: 600 })
})

test('a race takes the minimum latency of its members, and each member wins equally often', async () => {
  const nodes = createList(3, (n) => createCallNode(`m${n}`, { latency: uniform }, { race_group: 'r' }))
  const result = await forecast({ nodes }, { runs })
  expectNear(result.duration_ms.mean, 250, 194)
  expectNear(1 - (1 - result.duration_ms.p95 / 1000) ** 3, 0.95)
  for (const { id } of nodes) expectNear(result.nodes[id].critical_rate, 1 / 3)
})

test("the success rate of a chain is the product of its nodes' success rates", async () => {
  const nodes = createList(4, (n) =>
    createCallNode(`n${n}`, { latency: '1s', fail_rate: 0.1 }, n ? createDependsOn(`n${n - 1}`) : {}),
  )
  const result = await forecast({ nodes }, { runs })
  expectNear(result.success_rate, 0.9 ** 4)
  expectNear(result.nodes.n3.failure_rate, 0.9 ** 3 * 0.1)
  expectNear(result.nodes.n3.critical_rate, 0.9 ** 3)
})

test('the children of a loop count once per run under their plan id', async () => {
  const nodes = [
    {
      id: 'each',
      type: 'group',
      for_each: [1, 2, 3],
      nodes: [createCallNode('look', { latency: uniform, fail_rate: 0.2 })],
    },
  ]
  const result = await forecast({ nodes }, { runs })
  expectNear(result.nodes['each[1]/look'].failure_rate, 0.2)
  expectNear(result.nodes['each/look'].failure_rate, 1 - 0.8 ** 3)
  expect(result.nodes['each/look'].critical_rate).toBe(1)
  expectNear(result.duration_ms.mean, 750, 194)
})

const FLAKY = { nodes: [createCallNode('a', { latency: uniform, fail_rate: 0.3 })] }

test('applies the default retries of an idempotent tool', async () => {
  const tools = { t: defineTool({ idempotent: true, run: async () => null }) }
  expectNear((await forecast(FLAKY, { runs, tools })).success_rate, 1 - 0.3 ** 3)
})

test('each sample equals the simulated run with its seed', async () => {
  const result = await forecast(FLAKY, { runs: 50, seed: 7 })
  expect((await simulatePlan(FLAKY, { seed: result.slowest_seed })).duration_ms).toBe(Math.max(...result.durations))
  expect((await simulatePlan(FLAKY, { seed: result.failing_seed })).status).toBe('failed')
  expect((await simulatePlan(FLAKY, { seed: sampleSeed(7, 31) })).duration_ms).toBe(result.durations[31])
  expect(structuredClone(result)).toEqual(result)
})

test('plan variants with the same seed share random samples, and adjacent seeds share none', async () => {
  const sampleDurations = async (plan, seed) => (await forecast(plan, { runs: 50, seed })).durations
  const baseline = await sampleDurations(FLAKY, 1)
  const delayed = await sampleDurations({ nodes: [{ ...FLAKY.nodes[0], delay: '1s' }] }, 1)
  expect(delayed).toEqual(baseline.map((ms) => expect.closeTo(ms + 1000, 3)))
  expect((await sampleDurations(FLAKY, 2)).filter((ms) => baseline.includes(ms))).toEqual([])
})

test('a timeout signal aborts the forecast', async () => {
  await expect(forecast(FLAKY, { runs: 1_000_000, signal: AbortSignal.timeout(1) })).rejects.toMatchObject({
    name: 'TimeoutError',
  })
})

test.each([0, 1.5, 1_000_001])('rejects a run count of %d', async (count) => {
  await expect(forecast(FLAKY, { runs: count })).rejects.toThrow('from 1 to 1,000,000')
})
