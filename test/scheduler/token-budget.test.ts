import { readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { fork, replay, resume, run, writeRun } from '../../src/index.ts'
import { formatStreamChunk, startMockServer, startMockModel, startEventStream } from '../support/loopback.ts'
import { createList } from '../support/plans.ts'

const FAN_OUT = readFileSync('test/cases/token-budget.yaml', 'utf8')
const createPlanWithBudget = (limit) => FAN_OUT.replace('1000', limit)
const sumTokens = ({ tokens }) => tokens.input + tokens.output
const createThinkNode = (id, fields) => ({ id, type: 'think', params: { prompt: id }, ...fields })

/** Starts a mock model server whose calls each use `tokenCount` tokens. It replies once `beforeReply` has resolved. */
async function startModel(tokenCount, { text = 'Hi', beforeReply = () => {} } = {}) {
  const server = await startMockServer(async (response, request) => {
    await beforeReply(request, server.requests)
    const total = typeof tokenCount === 'function' ? tokenCount(request) : tokenCount
    const usage = { prompt_tokens: total / 2, completion_tokens: total / 2 }
    startEventStream(response).end(
      `${formatStreamChunk(text, 'stop')}data: ${JSON.stringify({ choices: [], usage })}\n\n`,
    )
  })
  return { requests: server.requests, model: { baseUrl: server.url } }
}

function getPeakConcurrency({ events }) {
  let [inFlight, peak] = [0, 0]
  for (const { type, node, status } of events) {
    if (type === 'attempt_started') peak = Math.max(peak, ++inFlight)
    if (status === 'done' && node?.includes('[')) inFlight--
  }
  return peak
}

test.each([
  [1000, 1000, 1],
  [1000, 300, 4],
  [100_000, 30_000, 4],
])(
  'a budget of %i with calls of %i tokens is exceeded by at most one call',
  async (limit, tokenCount, requestCount) => {
    const { model, requests } = await startModel(tokenCount)
    const summary = await run(createPlanWithBudget(limit), { model }).result
    expect([summary.status, requests.length, sumTokens(summary)]).toEqual([
      'failed',
      requestCount,
      requestCount * tokenCount,
    ])
    expect(summary.nodes['each[15]'].error).toContain(`settings.token_budget is ${limit}`)
  },
)

test.each([
  [1_000_000, 16],
  [10_000, 15],
])('with usage far below a budget of %i, %i calls run concurrently', async (limit, concurrency) => {
  const { result, log } = run(createPlanWithBudget(limit), await startModel(100))
  expect([(await result).status, getPeakConcurrency(log)]).toEqual(['done', concurrency])
})

test('the usage of a small call is not used to estimate the calls of another node', async () => {
  const { model, requests } = await startModel(({ index }) => (index === 0 ? 10 : 1000))
  const nodes = [
    createThinkNode('route'),
    ...createList(8, (index) => createThinkNode(`write${index}`, { depends_on: ['route'] })),
  ]
  await run({ settings: { token_budget: 1500 }, nodes }, { model }).result
  expect(requests).toHaveLength(3)
})

test('a model call that waits for the budget does not block other tools', async () => {
  const { promise: toolCalled, resolve } = Promise.withResolvers()
  const { model } = await startModel(10, { beforeReply: () => toolCalled })
  const plan = {
    settings: { token_budget: 1000 },
    nodes: [createThinkNode('a'), createThinkNode('b'), { id: 'c', tool: 'release' }],
  }
  expect((await run(plan, { model, tools: { release: () => resolve() } }).result).status).toBe('done')
})

test('usage is estimated if a server reports none, and the estimate is labeled and enforced', async () => {
  const { url, requests } = await startMockModel('word'.repeat(400))
  const { result, log } = run(FAN_OUT, { model: { baseUrl: url } })
  const { tokens, nodes } = await result
  expect([requests.length, tokens]).toEqual([3, { input: 6, output: 1200, estimated: true }])
  expect(nodes['each[3]'].error).toContain('used an estimated 1206 tokens')
  expect(replay(writeRun(log)).tokens).toEqual(tokens)
})

test('a request that is aborted before its usage is reported counts against the budget', async () => {
  const { model, requests } = await startModel(10, { beforeReply: ({ closed }) => closed })
  const nodes = [createThinkNode('a', { params: { prompt: 'word'.repeat(2000) } })]
  const first = run({ settings: { token_budget: 1000 }, nodes }, { model })
  await vi.waitUntil(() => requests.length === 1, { timeout: 10_000 })
  first.interrupt()
  await first.result
  const { nodes: resumed } = await resume(writeRun(first.log), { model }).result
  expect([requests.length, resumed.a.error]).toEqual([1, expect.stringContaining('used an estimated')])
})

test('the model calls of sub-agents reserve tokens', async () => {
  const { model, requests } = await startModel(400)
  const nodes = [
    { id: 'writers', type: 'sub_agent', agent: 'writer_agent', goal: 'Write', for_each: createList(8, Number) },
  ]
  await run({ settings: { token_budget: 1000 }, nodes }, { model }).result
  expect(requests).toHaveLength(3)
})

test('a replan waits for the calls in flight, and is rejected once they have exhausted the budget', async () => {
  const { model, requests } = await startModel(1000)
  const nodes = [
    createThinkNode('a'),
    { id: 'broken', tool: 'fail', on_failure: 'replan' },
    { id: 'held', tool: 'fail', depends_on: ['broken'] },
  ]
  const tools = { fail: () => Promise.reject(new Error('boom')) }
  const { result, log } = run({ settings: { token_budget: 1000 }, nodes }, { model, tools })
  expect((await result).nodes.held.reason).toBe('upstream_failed')
  expect(log.events.find(({ type }) => type === 'replan_failed').error).toContain('token_budget is 1000')
  expect(requests).toHaveLength(1)
})

test('a resume preserves the token usage and the call size estimate', async () => {
  const { model, requests } = await startModel(100)
  const { result, log } = run(FAN_OUT, { model })
  await result
  const firstResult = log.events.find(({ status }) => status === 'done')
  const resumed = resume(writeRun({ header: log.header, events: log.events.slice(0, firstResult.seq) }), { model })
  expect([sumTokens(await resumed.result), getPeakConcurrency(resumed.log), requests.length]).toEqual([1000, 9, 19])
})

test('a fork has the full budget for its own calls', async () => {
  const { model } = await startModel(300)
  const { result, log } = run(FAN_OUT, { model })
  await result
  expect(sumTokens(await fork(writeRun(log), { model, from: 'each' }).result)).toBe(1200)
})

test('a fork with a larger budget makes only the calls that the budget rejected', async () => {
  const { model, requests } = await startModel(300)
  const { result, log } = run(FAN_OUT, { model })
  await result
  const summary = await fork(writeRun(log), { model, plan: createPlanWithBudget(10_000) }).result
  expect([summary.status, sumTokens(summary), requests.length]).toEqual(['done', 3600, 16])
})
