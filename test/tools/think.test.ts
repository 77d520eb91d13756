import { setTimeout as sleep } from 'node:timers/promises'
import { registerTelemetry } from 'ai'
import { expect, test } from 'vitest'
import { run } from '../../src/index.ts'
import {
  CALLS_BY_STATUS,
  formatStreamChunk,
  startMockServer,
  startMockModel,
  sendModelReply,
  sendJson,
  startEventStream,
} from '../support/loopback.ts'

const SCHEMA = { type: 'object', required: ['text'], properties: { text: { type: 'string' } } }

function startThinkRun({ url }, params = {}, options = {}) {
  const node = { id: 'ask', type: 'think', params: { prompt: 'Hi', ...params }, retry: { base_delay: '1ms' } }
  return run([node], { model: { baseUrl: url }, ...options })
}

const runThinkNode = async (...args) => (await startThinkRun(...args).result).nodes.ask

test.each(CALLS_BY_STATUS)('HTTP %i results in %i of 3 attempts', async (status, expectedCount) => {
  const model = await startMockServer((response) => sendJson(response, status, { error: { message: 'No' } }))
  expect((await runThinkNode(model)).error).toContain(`HTTP ${status}: No.`)
  expect(model.requests).toHaveLength(expectedCount)
})

test("sends no prompts to the host application's AI SDK telemetry", async () => {
  const telemetryEvents = []
  registerTelemetry({ onStart: (event) => void telemetryEvents.push(event) })
  expect((await runThinkNode(await startMockServer((response) => sendModelReply(response, 'Hello')))).output).toBe(
    'Hello',
  )
  expect(telemetryEvents).toEqual([])
})

test('delays the retry by the Retry-After value', async () => {
  const model = await startMockServer((response, { index }) =>
    index ? sendModelReply(response, 'Hi') : sendJson(response, 429, {}, { 'retry-after': '1' }),
  )
  const { result, log } = startThinkRun(model)
  expect((await result).output).toBe('Hi')
  const failed = log.events.find(({ type }) => type === 'attempt_failed')
  expect(failed.retry_at - failed.t).toBeCloseTo(1000)
})

test('stopping the run during streaming closes the socket', async () => {
  const model = await startMockServer((response) => startEventStream(response).write(formatStreamChunk('Once')))
  const running = startThinkRun(model, {}, { onEvent: ({ type }) => type === 'progress' && running.stop() })
  expect((await running.result).nodes.ask.status).toBe('cancelled')
  await model.requests[0].closed
})

test('decodes multibyte characters split across chunks, in progress events and in the output', async () => {
  const bytes = Buffer.from(formatStreamChunk('今天适合') + formatStreamChunk('去故宫🏯'))
  const model = await startMockServer(async (response) => {
    startEventStream(response)
    for (let offset = 0; offset < bytes.length; offset += 2)
      await sleep(1, response.write(bytes.subarray(offset, offset + 2)))
    response.end(formatStreamChunk('', 'stop'))
  })
  const { result, log } = startThinkRun(model)
  expect((await result).output).toBe('今天适合去故宫🏯')
  expect(log.events.map(({ text }) => text).join('')).toBe('今天适合去故宫🏯')
})

test.each([
  [/ended before the model had finished/, (response) => startEventStream(response).end(formatStreamChunk('Half'))],
  [
    /ended before the model had finished/,
    (response) => startEventStream(response).write(formatStreamChunk('Half'), () => response.destroy()),
  ],
  [/is empty/, (response) => sendModelReply(response, '')],
  [/length limit/, (response) => sendModelReply(response, 'Half', 'length')],
  [
    /overloaded/,
    (response) =>
      startEventStream(response).write(`${formatStreamChunk('Half')}data: {"error":{"message":"overloaded"}}\n\n`),
  ],
  [/no answer/, (response) => sendModelReply(response, '<think>Let me see')],
  [/web page/, (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>')],
])('an incomplete reply fails with %s, and its connection is closed', async (message, respond) => {
  const model = await startMockServer(respond)
  expect(await runThinkNode(model)).toMatchObject({
    status: 'failed',
    output: null,
    error: expect.stringMatching(message),
  })
  await Promise.all(model.requests.map(({ closed }) => closed))
})

test('accepts a non-streaming response', async () => {
  const choices = [{ message: { role: 'assistant', content: 'Whole' }, finish_reason: 'stop' }]
  expect((await runThinkNode(await startMockServer((response) => sendJson(response, 200, { choices })))).output).toBe(
    'Whole',
  )
})

test('excludes reasoning from the output', async () => {
  expect((await runThinkNode(await startMockModel('<think>Hmm</think>\n\nYes'))).output).toBe('Yes')
})

test('retries until the reply matches the schema', async () => {
  const value = { text: 'Use ```js\ncode\n``` here' }
  const model = await startMockModel(
    '{"text": 1}',
    `<think>{"text":"draft"}</think>Sure:\n\`\`\`json\n${JSON.stringify(value)}\n\`\`\``,
  )
  expect(await runThinkNode(model, { schema: SCHEMA })).toMatchObject({ attempts: 2, output: value })
})

test.each([
  [undefined, 'Fill {"a": {"b": 1}} with one\n\nResult of "b":\n{"n":2}'],
  ['none', 'Fill {"a": {"b": 1}} with one'],
])('with context %s, the prompt is %j', async (context, content) => {
  const { url, requests } = await startMockModel('Done')
  const params = { prompt: 'Fill {"a": {"b": 1}} with {{ $.a }}', system: 'Be brief', model: 'small', context }
  const plan = [
    { id: 'a', tool: 'a' },
    { id: 'b', tool: 'b' },
    { id: 'ask', type: 'think', depends_on: ['b'], params },
  ]
  await run(plan, { model: { baseUrl: url, model: 'large' }, tools: { a: () => 'one', b: () => ({ n: 2 }) } }).result
  const messages = [
    { role: 'system', content: 'Be brief' },
    { role: 'user', content },
  ]
  expect(JSON.parse(requests[0].body)).toMatchObject({ model: 'small', messages })
})

test('expand adds the nodes in the reply to the run', async () => {
  const model = await startMockModel('Here: [{"id": "sum", "type": "code", "params": {"source": "1 + 1"}}]', '[]')
  expect((await startThinkRun(model, { expand: true }).result).nodes.sum.output).toBe(2)
  expect(await runThinkNode(model, { expand: true })).toMatchObject({ status: 'done', output: [] })
})
