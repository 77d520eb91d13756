import { expect, test } from 'vitest'
import { forecast, resume, run, ToolError, writeRun } from '../../src/index.ts'

const createFlakyPlan = (backoff, simulate) => ({
  nodes: [
    {
      id: 'a',
      tool: 't',
      retry: { max_attempts: 2, base_delay: backoff, jitter: 0 },
      simulate: { latency: '10ms', ...simulate },
    },
  ],
})

// The second attempt starts after an outage of 0 to 4 s with probability `backoff` / 4 s, and then succeeds with
// probability 0.5.
test.each([0.1, 2, 4])(
  'during an outage, the success rate with a backoff of %s s matches the closed-form value',
  async (backoff) => {
    const runs = 2000
    const { success_rate: rate } = await forecast(
      createFlakyPlan(`${backoff}s`, { fail_rate: 0.5, fail_for: { min: 0, max: '4s' } }),
      { runs },
    )
    const expected = 0.5 + 0.5 * (backoff / 4) * 0.5
    expect(Math.abs(rate - expected)).toBeLessThan(4 * Math.sqrt((expected * (1 - expected)) / runs))
  },
)

const truncateAtFirstFailure = (log) =>
  writeRun({ ...log, events: log.events.slice(0, log.events.findIndex(({ type }) => type === 'attempt_failed') + 1) })

test('an outage continues after a resume', async () => {
  const { result, log } = run(createFlakyPlan('1s', { fail_rate: 1, fail_for: '1m' }), { simulate: true })
  await result
  expect((await resume(truncateAtFirstFailure(log)).result).nodes.a.error).toBe('Simulated outage')
})

test("a Retry-After still blocks its tool's queue after a resume", async () => {
  const t = ({ busy }) => (busy ? Promise.reject(new ToolError('busy', { retryAfterMs: 200 })) : 1)
  const nodes = [
    { id: 'a', tool: 't', params: { busy: true } },
    { id: 'b', tool: 't' },
  ]
  const { result, log } = run({ settings: { limits: { t: { concurrency: 1 } } }, nodes }, { tools: { t } })
  await result
  expect(
    (await resume(truncateAtFirstFailure(log), { tools: { t } }).result).nodes.b.started_ms,
  ).toBeGreaterThanOrEqual(200)
})
