import { describe, expect, test } from 'vitest'
import { parseModelFlags } from '../../src/node/cli/inputs/model-flags.ts'
import { run, writeRun } from '../../src/index.ts'
import {
  formatStreamChunk,
  startMockServer,
  startMockModel,
  sendModelReply,
  sendJson,
  startEventStream,
} from '../support/loopback.ts'

const KEY = 'sk-test-4f9a1c'
const createThinkNode = (id, params = {}, fields = {}) => ({
  id,
  type: 'think',
  params: { prompt: 'Hi', ...params },
  retry: { base_delay: '1ms' },
  ...fields,
})
const formatEvent = (data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`

function sendAnthropicReply(response, block, delta, stop_reason) {
  const events = [
    { type: 'message_start', message: { id: 'm', model: 'claude', usage: { input_tokens: 7 } } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 3 } },
    { type: 'message_stop' },
  ]
  startEventStream(response).end(events.map(formatEvent).join(''))
}

function startServerWithUsage(tokens) {
  const usage = `data: ${JSON.stringify({ choices: [], usage: { prompt_tokens: tokens - 10, completion_tokens: 10 } })}\n\n`
  return startMockServer((response) => startEventStream(response).end(formatStreamChunk('Hi', 'stop') + usage))
}

test('calls the Anthropic API for text and structured output', async () => {
  const { url, requests } = await startMockServer((response, { body }) =>
    JSON.parse(body).tools
      ? sendAnthropicReply(
          response,
          { type: 'tool_use', id: 't', name: 'json', input: {} },
          { type: 'input_json_delta', partial_json: '{"n":1}' },
          'tool_use',
        )
      : sendAnthropicReply(response, { type: 'text', text: '' }, { type: 'text_delta', text: 'Hello' }, 'end_turn'),
  )
  const model = { provider: 'anthropic', baseUrl: `${url}/v1`, model: 'claude-haiku-4-5', apiKey: KEY }
  const { result, log } = run(
    [createThinkNode('a'), createThinkNode('b', { schema: { type: 'object', required: ['n'] } })],
    { model },
  )
  expect(await result).toMatchObject({ output: { a: 'Hello', b: { n: 1 } }, tokens: { input: 14, output: 6 } })
  expect(requests[0]).toMatchObject({ url: '/v1/messages', headers: { 'x-api-key': KEY } })
  expect(writeRun(log)).not.toContain(KEY)
})

test('a node selects a model and a connection by name, and each key is sent only to its own server', async () => {
  const [defaultServer, otherServer] = [await startMockModel('usual'), await startMockModel('other')]
  const model = {
    baseUrl: defaultServer.url,
    model: 'big',
    apiKey: KEY,
    others: { deepseek: { baseUrl: otherServer.url, apiKey: 'sk-other' } },
  }
  const nodes = [
    createThinkNode('a', { model: 'chat@deepseek' }),
    createThinkNode('b', { model: `x@${otherServer.url}`, base_url: otherServer.url }),
    createThinkNode('c', { model: 'x@qwen' }),
  ]
  const { nodes: results } = await run(nodes, { model }).result
  const listKeysAndModels = ({ requests }) =>
    requests.map(({ headers, body }) => [headers.authorization, JSON.parse(body).model])
  expect(listKeysAndModels(otherServer)).toEqual([['Bearer sk-other', 'chat']])
  expect(listKeysAndModels(defaultServer)).toEqual([[`Bearer ${KEY}`, `x@${otherServer.url}`]])
  expect(results.c.error).toContain('needs Qwen, which is not configured')
})

test('does not forward the API key on a redirect', async () => {
  const redirectTarget = await startMockModel('Got it')
  const { url } = await startMockServer((response) => response.writeHead(307, { location: redirectTarget.url }).end())
  const { nodes } = await run([createThinkNode('a')], {
    model: { provider: 'anthropic', baseUrl: url, model: 'claude-haiku-4-5', apiKey: KEY },
  }).result
  expect([nodes.a.error, redirectTarget.requests]).toEqual([expect.stringContaining('responded with a redirect'), []])
})

test.each([
  [401, { message: `Incorrect API key provided: ${KEY}` }, /provided: \[key\]\. Check the API key/, 1],
  [429, { message: 'Slow down' }, /rate limit was exceeded, with a retry delay of 10/, 3],
  [429, { message: 'You exceeded your current quota', code: 'insufficient_quota' }, /out of credit/, 1],
  [400, { message: 'Too much', code: 'context_length_exceeded' }, /prompt is too long/, 1],
  [400, { message: 'request (9000 tokens) exceeds the available context size (8192 tokens)' }, /prompt is too long/, 1],
])('HTTP %i with %j produces a specific error message', async (status, error, message, expectedCount) => {
  const { url, requests } = await startMockServer((response) =>
    sendJson(response, status, { error }, { 'retry-after': '0.01' }),
  )
  const { result, log } = run([createThinkNode('a', { schema: { type: 'object' } })], {
    model: { baseUrl: url, apiKey: KEY },
  })
  expect([(await result).nodes.a.error, requests.length]).toEqual([expect.stringMatching(message), expectedCount])
  expect(writeRun(log)).not.toContain(KEY)
})

test('a model refusal fails the node without a retry', async () => {
  const declinedEvent = `data: ${JSON.stringify({ choices: [{ delta: { refusal: 'Not that.' }, finish_reason: 'stop' }] })}\n\n`
  const { url } = await startMockServer((response) => startEventStream(response).end(declinedEvent))
  expect((await run([createThinkNode('a')], { model: { baseUrl: url } }).result).nodes.a).toMatchObject({
    attempts: 1,
    error: expect.stringMatching(/refused.*Not that/),
  })
})

test('logs separately streamed reasoning, and excludes it from the output', async () => {
  const reasoning = `data: ${JSON.stringify({ choices: [{ delta: { reasoning_content: 'Hmm' } }] })}\n\n`
  const { url } = await startMockServer((response) =>
    startEventStream(response).end(reasoning + formatStreamChunk('Yes', 'stop')),
  )
  const { result, log } = run([createThinkNode('a')], { model: { baseUrl: url } })
  expect([(await result).output, log.events.findLast(({ reply }) => reply).reply]).toEqual([
    'Yes',
    '<think>Hmm</think>Yes',
  ])
})

test('stops sending a schema after the server rejects it', async () => {
  const { url, requests } = await startMockServer((response, { body }) =>
    JSON.parse(body).response_format
      ? sendJson(response, 422, { error: { message: 'unknown variant' } })
      : sendModelReply(response, '{}'),
  )
  const schema = { type: 'object' }
  const { status } = await run(
    [createThinkNode('a', { schema }), createThinkNode('b', { schema }, { depends_on: ['a'] })],
    {
      model: { baseUrl: url },
    },
  ).result
  expect([status, requests.length]).toEqual(['done', 3])
})

test('an exhausted token budget blocks model calls, but not other nodes', async () => {
  const { url, requests } = await startServerWithUsage(100)
  const plan = {
    settings: { token_budget: 250, concurrency: 1 },
    nodes: [
      createThinkNode('each', {}, { for_each: [1, 2, 3, 4, 5], on_failure: 'continue' }),
      createThinkNode('spare', {}, { depends_on: ['each'], fallback: { tool: 'think', params: { prompt: 'Hi' } } }),
      { id: 'after', tool: 'after', soft_depends_on: ['spare'] },
    ],
  }
  const { nodes, tokens, output } = await run(plan, { model: { baseUrl: url }, tools: { after: () => 'ran' } }).result
  expect([requests.length, tokens, output]).toEqual([3, { input: 270, output: 30 }, 'ran'])
  expect(nodes.each.output).toEqual(['Hi', 'Hi', 'Hi', null, null])
  expect(nodes.spare).toMatchObject({
    status: 'failed',
    attempts: 0,
    error: expect.stringContaining('token_budget is 250'),
  })
})

describe('CLI API key resolution', () => {
  const env = { OPENAI_API_KEY: 'openai', ANTHROPIC_API_KEY: 'anthropic', DASHSCOPE_API_KEY: 'qwen' }
  test.each([
    [{ model: 'm' }, 'openai'],
    [{ model: 'm@anthropic' }, 'anthropic'],
    [{ model: 'm', provider: 'qwen', baseUrl: 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1' }, 'qwen'],
    [{ model: 'm', provider: 'anthropic', baseUrl: 'https://example.com/v1' }, undefined],
    [{ model: 'm', baseUrl: 'https://api.openai.com.example.com/v1' }, undefined],
    [{ model: 'm', provider: 'ollama' }, undefined],
  ])('with %j the key is %s', (flags, key) => expect(parseModelFlags(flags, env).apiKey).toBe(key))

  test('API keys alone do not configure a model', () => expect(parseModelFlags({}, env)).toBeUndefined())
})

test.each(['error', 'abort', 'insufficient_system_resource'])(
  'retries a reply with finish reason %s',
  async (finishReason) => {
    const { url } = await startMockServer((response, { index }) =>
      index ? sendModelReply(response, 'Whole') : sendModelReply(response, 'Ha', finishReason),
    )
    const { nodes } = await run([createThinkNode('a')], { model: { baseUrl: url } }).result
    expect(nodes.a).toMatchObject({ output: 'Whole', attempts: 2 })
  },
)

test('redacts a key echoed in a reply, even across chunks', async () => {
  const chunks = [`Bad token ${KEY.slice(0, 5)}`, `${KEY.slice(5)}, says sk`]
  const { url } = await startMockServer((response) =>
    startEventStream(response).end(formatStreamChunk(chunks[0]) + formatStreamChunk(chunks[1], 'stop')),
  )
  const { result, log } = run([createThinkNode('a')], { model: { baseUrl: url, apiKey: KEY } })
  expect((await result).output).toBe('Bad token [key], says sk')
  expect(writeRun(log)).not.toContain(KEY.slice(5))
})

test.each([
  { object: 'error', message: 'No model xyz' },
  { detail: 'No model xyz' },
  [{ error: { message: 'No model xyz' } }],
])('reports the message of a nonstandard error body: %j', async (body) => {
  const { url } = await startMockServer((response) => sendJson(response, 400, body))
  expect((await run([createThinkNode('a')], { model: { baseUrl: url } }).result).nodes.a.error).toContain(
    'No model xyz',
  )
})
