import { expect, test } from 'vitest'
import { run } from '../../src/index.ts'
import { CALLS_BY_STATUS, startMockServer, sendJson } from '../support/loopback.ts'

const LOOPBACK = { allowHosts: ['127.0.0.1'] }
const RETRY = { retry: { max_attempts: 3, base_delay: '1ms' } }

async function sendRequest(params, fields = {}, input = {}) {
  return (await run([{ id: 'call', tool: 'http', params, ...fields }], { input, ...LOOPBACK }).result).nodes.call
}

test.each(CALLS_BY_STATUS)('HTTP %i results in %i of 3 attempts', async (status, expectedCount) => {
  const { url, requests } = await startMockServer((response) => sendJson(response, status, { why: 'no' }))
  const node = await sendRequest({ url: `${url}/x?key=secret` }, RETRY)
  expect(node).toMatchObject({ status: 'failed', error: `HTTP ${status} from GET ${url}/x\n{"why":"no"}` })
  expect(requests).toHaveLength(expectedCount)
})

test('delays the retry by the Retry-After value', async () => {
  const { url } = await startMockServer((response, { index }) =>
    sendJson(response, index ? 200 : 429, {}, { 'retry-after': '1' }),
  )
  const { result, log } = run([{ id: 'call', tool: 'http', params: { url }, ...RETRY }], LOOPBACK)
  expect((await result).status).toBe('done')
  const failed = log.events.find(({ type }) => type === 'attempt_failed')
  expect(failed.retry_at - failed.t).toBeCloseTo(1000)
})

test('retries a POST only if retry is configured, and reuses the idempotency key', async () => {
  const { url, requests } = await startMockServer((response) => sendJson(response, 503, {}))
  expect((await sendRequest({ url, body: {} })).attempts).toBe(1)
  await sendRequest({ url, body: {} }, RETRY)
  const [first, ...keys] = requests.map(({ headers }) => headers['idempotency-key'])
  expect(keys).toEqual([keys[0], keys[0], keys[0]])
  expect(keys[0]).not.toBe(first)
})

test('encodes special characters in a body and a query, and rejects a line break in a header', async () => {
  const text = 'a "quote", a \\, &b=c and\r\n天气'
  const { url, requests } = await startMockServer((response) => response.end())
  await sendRequest({ url, query: { q: '{{ $.input.text }}' }, body: { note: 'See {{ $.input.text }}' } }, {}, { text })
  expect(JSON.parse(requests[0].body)).toEqual({ note: `See ${text}` })
  expect([...new URL(requests[0].url, url).searchParams]).toEqual([['q', text]])
  expect((await sendRequest({ url, headers: { note: '{{ $.input.text }}' } }, {}, { text })).error).toMatch(
    /line break/,
  )
  expect(requests).toHaveLength(1)
})

test('preserves large integers in a response, and removes Set-Cookie', async () => {
  const { url } = await startMockServer((response) =>
    sendJson(response, 200, '{"id":9007199254740993,"n":1}', { 'set-cookie': 'a=b' }),
  )
  const { output } = await sendRequest({ url })
  expect(output.body).toEqual({ id: '9007199254740993', n: 1 })
  expect(output.headers).not.toHaveProperty('set-cookie')
})

test('parses a response with millions of escapes and a large integer', async () => {
  const text = '\n'.repeat(12e6)
  const { url } = await startMockServer((response) =>
    sendJson(response, 200, `[${JSON.stringify(text)}, 9007199254740993]`),
  )
  const { body } = (await sendRequest({ url })).output
  expect([body[0].length, body[1]]).toEqual([text.length, '9007199254740993'])
})

test('decodes a response with its declared charset', async () => {
  const { url } = await startMockServer((response) =>
    response.setHeader('content-type', 'text/plain; charset="GBK"').end(Buffer.from('ccecc6f8', 'hex')),
  )
  expect((await sendRequest({ url })).output.body).toBe('天气')
})

test.each([
  [/not valid UTF-8/, (response) => response.setHeader('content-type', 'text/plain; charset=odd').end('ü', 'latin1')],
  [/has a JSON Content-Type, but is not valid JSON/, (response) => sendJson(response, 200, '<html>')],
  [/was interrupted/, (response) => response.write('half', () => response.destroy())],
  [/Cannot reach/, (response) => response.destroy()],
  [/larger than 32 MB/, (response) => response.end(Buffer.alloc(33 * 2 ** 20, 'x'))],
])('fails with %s', async (message, respond) => {
  const { url } = await startMockServer(respond)
  expect((await sendRequest({ url }, { retry: { max_attempts: 1 } })).error).toMatch(message)
})

test('closes the socket of a request that loses its race', async () => {
  const pendingResponses = []
  const { url, requests } = await startMockServer((response, received) => {
    pendingResponses.push([received.url, response])
    if (pendingResponses.length === 2) new Map(pendingResponses).get('/fast').end()
  })
  const createRaceNode = (id) => ({ id, tool: 'http', race_group: 'race', params: { url: `${url}/${id}` } })
  expect((await run([createRaceNode('slow'), createRaceNode('fast')], LOOPBACK).result).nodes.slow.reason).toBe(
    'race_lost',
  )
  await Promise.all(requests.map(({ closed }) => closed))
})

test('rejects a non-HTTP URL', async () => {
  expect(await sendRequest({ url: 'data:,hello' })).toMatchObject({
    attempts: 1,
    error: expect.stringMatching(/http:\/\//),
  })
})

test('returns null for a binary body, keeps pagination tokens and removes auth tokens', async () => {
  const headers = {
    'content-type': 'image/png; charset=binary',
    'x-next-page-token': 'p2',
    'x-auth-token': 'mine',
    'x-next-auth-token': 'mine',
  }
  const { url } = await startMockServer((response) =>
    response.writeHead(200, headers).end(Buffer.from('89504e470d0a1a0a0000000d', 'hex')),
  )
  const { output } = await sendRequest({ url })
  expect(output).toMatchObject({ body: null, headers: { 'x-next-page-token': 'p2' } })
  expect(output.headers).not.toHaveProperty('x-auth-token')
  expect(output.headers).not.toHaveProperty('x-next-auth-token')
})
