import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test, vi } from 'vitest'
import { parse } from 'yaml'
import { defineTool, RecordingError, run, writeRun } from '../../src/index.ts'
import { startMockServer, sendJson } from '../support/loopback.ts'
import { createHangingTool } from '../support/plans.ts'

async function recordPlan(plan, options) {
  const { result, log } = run(plan, options)
  return { summary: await result, recording: writeRun(log) }
}

const extractOutcomes = ({ status, output, tokens, nodes }) => ({
  status,
  output,
  tokens,
  nodes: Object.entries(nodes).map(([id, node]) => [
    id,
    node.status,
    node.reason,
    node.attempts,
    node.output,
    node.error,
  ]),
})

test('replays a real run without tools, including retries, a race, a timeout, a fallback, an approval and tokens', async () => {
  const plan = [
    { id: 'flaky', tool: 'flaky', params: { city: '{{ $.input.city }}' } },
    { id: 'slow', tool: 'hangs', race_group: 'fastest' },
    { id: 'quick', tool: 'waits', race_group: 'fastest' },
    { id: 'late', tool: 'hangs', timeout: '20ms', fallback: { tool: 'waits', params: { n: 1 } } },
    { id: 'leave', type: 'approval', depends_on: ['flaky', 'fastest', 'late'] },
  ]
  const flaky = defineTool({
    idempotent: true,
    run({ city }, { attempt, report }) {
      report({ tokens: { input: 3, output: 1 } })
      if (attempt === 1) throw new Error('not yet')
      return city
    },
  })
  const tools = { flaky, hangs: createHangingTool().tool, waits: () => sleep(10, 'waited') }
  const { summary, recording } = await recordPlan(plan, {
    tools,
    input: { city: '北京' },
    ask: () => ({ yes: true, note: 'ok' }),
  })
  const replayed = await run(plan, { recording }).result
  expect(extractOutcomes(replayed)).toEqual(extractOutcomes(summary))
  expect(replayed).toMatchObject({ simulated: true, nodes: { flaky: { attempts: 2, output: '北京' } } })
})

test('calls no built-in or custom tool during replay', async () => {
  const server = await startMockServer((response) => sendJson(response, 200, { ok: true }))
  const customTool = vi.fn<() => number>(() => 1)
  const plan = [
    { id: 'get', tool: 'http', params: { url: server.url } },
    { id: 'mine', tool: 'mine' },
  ]
  const options = { tools: { mine: customTool }, allowHosts: ['127.0.0.1'] }
  const { summary, recording } = await recordPlan(plan, options)
  expect(extractOutcomes(await run(plan, { ...options, recording }).result)).toEqual(extractOutcomes(summary))
  expect([server.requests.length, customTool.mock.calls.length]).toEqual([1, 1])
})

const RECORDED_NODE = {
  id: 'a',
  tool: 't',
  params: { q: { words: ['x', `${'long '.repeat(40)}tea`] } },
  fallback: { value: 0 },
}

test.each([
  [{ ...RECORDED_NODE, id: 'b' }, '"b" is not in the recording'],
  [{ ...RECORDED_NODE, tool: 'u' }, '"a" calls "u", but in the recording it called "t"'],
  [{ ...RECORDED_NODE, params: {} }, 'params.q is missing, but in the recording it was {"words"'],
  [
    { ...RECORDED_NODE, params: { q: { words: ['x', `${'long '.repeat(40)}jam`] } } },
    /params\.q\.words\[1\] is "….*jam", but .*tea"/,
  ],
  [{ ...RECORDED_NODE, accept: '$.a == 2', retry: { max_attempts: 2 } }, '"a" has no recorded result for attempt 2'],
])('a mismatched call aborts the run even if the node has a fallback: %#', async (changed, message) => {
  const { recording } = await recordPlan([RECORDED_NODE], { tools: { t: () => 1 } })
  const { result } = run([changed], { recording })
  await expect(result).rejects.toThrow(message)
  await expect(result).rejects.toBeInstanceOf(RecordingError)
})

const conformanceDirectory = new URL('../conformance/', import.meta.url)
const cases = readdirSync(conformanceDirectory).flatMap((file) =>
  parse(readFileSync(new URL(file, conformanceDirectory), 'utf8')),
)

test.each(cases.filter(({ problems }) => !problems))('replays: $name', async ({ plan }) => {
  const { summary, recording } = await recordPlan(plan, { simulate: true, seed: 7 })
  const replayed = await run(plan, { recording }).result
  expect(extractOutcomes(replayed)).toEqual(extractOutcomes(summary))
  expect(replayed.duration_ms).toBeCloseTo(summary.duration_ms, 3)
})

test('replays the recorded attempt count of a tool whose idempotence depends on its params', async () => {
  const t = defineTool({ idempotent: ({ safe }) => safe, run: ({ safe }) => safe || Promise.reject(new Error('No')) })
  const plan = [true, false].map((safe) => ({ id: `safe_${safe}`, tool: 't', params: { safe } }))
  const { summary, recording } = await recordPlan(plan, { tools: { t } })
  expect(extractOutcomes(await run(plan, { recording }).result)).toEqual(extractOutcomes(summary))
})

describe('unused recorded calls', () => {
  const approval = { id: 'manager', type: 'approval', params: { message: 'Refund?' } }
  const audit = { id: 'audit', tool: 'log', for_each: [1, 2] }
  const pay = { id: 'pay', tool: 'log' }

  async function recordRun() {
    const handle = run([approval, audit, pay], { tools: { log: () => 'ok' }, ask: () => ({ yes: true }) })
    await handle.result
    return writeRun(handle.log)
  }

  test.each([
    ['deleted', [pay], '"manager" has a recorded call that this run never made, and so do audit[0], audit[1].'],
    ['skipped', [approval, audit, { ...pay, condition: '$.input.never' }], '"pay" has a recorded call'],
    ['removed from a list', [approval, { ...audit, for_each: [1] }, pay], '"audit[1]" has a recorded call'],
  ])('fail the replay if they were %s', async (_, plan, message) => {
    await expect(run(plan, { recording: await recordRun() }).result).rejects.toThrow(message)
  })

  test('do not fail the replay if their nodes are pinned', async () => {
    const options = { recording: await recordRun(), pins: { audit: [], pay: 1 } }
    expect((await run([approval, audit, pay], options).result).status).toBe('done')
  })
})
