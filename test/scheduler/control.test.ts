import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { resume, run, writeRun } from '../../src/index.ts'
import { createHangingTool, type SpyFunction } from '../support/plans.ts'

const createChainPlan = (...tools) => ({
  nodes: tools.map((tool, index) => ({ id: `n${index}`, tool, depends_on: index ? [`n${index - 1}`] : [] })),
})
const countPauses = ({ log }) => log.events.filter(({ type }) => type === 'run_paused').length

test('an abort signal stops the run, aborts its calls and preserves finished results', async () => {
  const { tool, signals, started } = createHangingTool()
  const abortController = new AbortController()
  const { result } = run(createChainPlan('t', 'hang', 't'), {
    tools: { t: () => 1, hang: tool },
    signal: abortController.signal,
  })
  await started
  abortController.abort()
  const stopped = { status: 'cancelled', reason: 'stopped' }
  expect(await result).toMatchObject({ status: 'cancelled', nodes: { n0: { output: 1 }, n1: stopped, n2: stopped } })
  expect(signals).toMatchObject([{ aborted: true }])
})

test('an already aborted signal prevents all calls', async () => {
  const t = vi.fn<SpyFunction>()
  expect((await run(createChainPlan('t'), { tools: { t }, signal: AbortSignal.abort() }).result).status).toBe(
    'cancelled',
  )
  expect(t).not.toHaveBeenCalled()
})

test('a paused run starts no call, and each step settles one node', async () => {
  const t = vi.fn<SpyFunction>()
  const handle = run(createChainPlan('t', 't', 't'), { tools: { t } })
  handle.pause()
  for (const steps of [0, 1]) {
    await vi.waitUntil(() => countPauses(handle) === steps + 1)
    expect(t).toHaveBeenCalledTimes(steps)
    handle[steps ? 'resume' : 'step']()
  }
  expect((await handle.result).status).toBe('done')
})

test('a timeout does not expire during a pause', async () => {
  const t = () => (handle.pause(), sleep(400, 'slow'))
  const handle = run({ nodes: [{ id: 'a', tool: 't', timeout: '300ms' }] }, { tools: { t } })
  expect(await handle.result).toMatchObject({ status: 'done', output: 'slow' })
})

test('a store error stops the run before the next call, and aborts the calls in flight', async () => {
  const { tool, signals } = createHangingTool()
  const t = vi.fn<SpyFunction>()
  const append = async (events) => {
    if (events.some(({ node }) => node === 'n1')) throw new Error('disk full')
  }
  const plan = { nodes: [...createChainPlan('t', 't').nodes, { id: 'busy', tool: 'hang' }] }
  await expect(run(plan, { tools: { t, hang: tool }, store: { begin() {}, append } }).result).rejects.toThrow(
    'could not be saved: disk full',
  )
  expect(t).toHaveBeenCalledTimes(1)
  expect(signals).toMatchObject([{ aborted: true }])
})

const REFUND_PLAN = {
  nodes: [
    { id: 'ok', type: 'approval', params: { message: 'Refund?' } },
    { id: 'pay', tool: 't', depends_on: ['ok'] },
  ],
}

test.each([true, false])('an approval answered with %s determines whether its dependent runs', async (yes) => {
  const [t, ask] = [vi.fn<SpyFunction>(), vi.fn<SpyFunction>(() => ({ yes, note: 'seen' }))]
  const { nodes } = await run(REFUND_PLAN, { tools: { t }, ask }).result
  expect(ask.mock.calls).toMatchObject([[{ kind: 'approval', node: 'ok', params: { message: 'Refund?' } }, {}]])
  expect(nodes.ok).toMatchObject(yes ? { output: { approved: true, note: 'seen' } } : { reason: 'rejected' })
  expect(t).toHaveBeenCalledTimes(Number(yes))
})

test('without an ask callback the run pauses, and a resume repeats the question', async () => {
  const tools = { t: () => 'paid' }
  const { result, log } = run(REFUND_PLAN, { tools })
  expect((await result).status).toBe('paused')
  expect((await resume(writeRun(log), { tools, ask: () => ({ yes: true }) }).result).output).toBe('paid')
})

test.each([
  ['an idempotent call repeats automatically', true, undefined, 'done', 1],
  ['a non-idempotent call waits for the user', false, undefined, 'paused', 0],
  ['answering yes repeats the call', false, { yes: true }, 'done', 1],
  ['answering no fails the node', false, { yes: false }, 'failed', 0],
])('after an interrupted call, %s', async (_, idempotent, answer, status, repeatCount) => {
  const { tool, started } = createHangingTool()
  const [first, second] = [vi.fn<SpyFunction>(), vi.fn<SpyFunction>(tool)]
  const tools = { first, second: { idempotent, run: second } }
  const handle = run(createChainPlan('first', 'second'), { tools })
  await started
  handle.interrupt()
  await handle.result
  second.mockImplementation(() => 'again')
  expect((await resume(writeRun(handle.log), { tools, ask: () => answer }).result).status).toBe(status)
  expect(first).toHaveBeenCalledTimes(1)
  const calls = second.mock.calls.map(([, { attempt, idempotencyKey }]) => ({ attempt, idempotencyKey }))
  expect(calls).toEqual(Array(1 + repeatCount).fill(calls[0]))
})
