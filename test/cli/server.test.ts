import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { get } from 'node:http'
import { expect, onTestFinished, test, vi } from 'vitest'
import * as z from 'zod'
import { defineTool, run, ToolError } from '../../src/index.ts'
import { startPageServer } from '../../src/node/server/server.ts'
import { createProxyTools } from '../../src/tools/remote/remote-tools.ts'
import { TOOLS_ARGS, createCliWorkspace } from '../support/cli.ts'
import { startMockServer, startMockModel, sendJson } from '../support/loopback.ts'

const { Request: NativeRequest, Response: NativeResponse } = globalThis

function parseServerUrl(url) {
  const { origin, hash } = new URL(url)
  const token = hash.replace('#token=', '')
  return { origin, token, headers: { authorization: `Bearer ${token}` } }
}

async function startTestServer(tools, models) {
  const { path } = createCliWorkspace({ 'index.html': 'the page' })
  const { url, close } = await startPageServer({ site: path('.'), port: 0, file: undefined, tools, models })
  onTestFinished(close)
  const { origin, token, headers } = parseServerUrl(url)
  const serverInfo = await (await fetch(`${origin}/api/manifest`, { headers })).json()
  return {
    origin,
    token,
    headers,
    close,
    tools: createProxyTools({ api: `${origin}/api/`, token, tools: serverInfo.tools }),
  }
}

async function fetchStatusCode(url, headers) {
  const [response] = await once(get(url, { headers }), 'response')
  return response.resume().statusCode
}

test('open prints its URL, serves its file and tools, and rejects a port in use', async () => {
  const { start, dagscope } = createCliWorkspace({ 'plan.yaml': 'nodes: [] # 天气' })
  const { output } = start(['open', 'plan.yaml', '--port', '0', '--no-browser', '--json', ...TOOLS_ARGS])
  const { origin, headers } = parseServerUrl(await vi.waitFor(() => JSON.parse(output.stdout).url, 20_000))
  expect(await (await fetch(`${origin}/api/file`, { headers })).text()).toBe('nodes: [] # 天气')
  const serverInfo = await (await fetch(`${origin}/api/manifest`, { headers })).json()
  expect(serverInfo).toMatchObject({
    file: 'plan.yaml',
    writable: true,
    tools: expect.arrayContaining([{ name: 'echo', idempotent: false }]),
  })
  const second = await dagscope(['--port', new URL(origin).port, '--no-browser'])
  expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining('in use') })
})

test('the API requires the token, a loopback Host and the same origin', async () => {
  const { origin, headers } = await startTestServer({ one: () => 1 })
  const api = `${origin}/api/manifest`
  expect(await (await fetch(origin)).text()).toBe('the page')
  expect(await fetchStatusCode(api, { ...headers, origin })).toBe(200)
  expect(await fetchStatusCode(api, {})).toBe(403)
  expect(await fetchStatusCode(api, { authorization: 'Bearer wrong' })).toBe(403)
  expect(await fetchStatusCode(api, { ...headers, origin: 'http://other.example' })).toBe(403)
  expect(await fetchStatusCode(api, { ...headers, host: 'other.example' })).toBe(403)
  expect(await fetchStatusCode(origin, { host: 'other.example' })).toBe(403)
})

test.each([
  'GET /api/file',
  'GET /api/models',
  'POST /api/model/call',
  'POST /api/call',
  'POST /api/web',
  'GET /api/incoming',
  'POST /api/incoming/id',
  'POST /v1/traces',
  'GET /%61pi/manifest',
])('%s requires the token', async (route) => {
  const { origin } = await startTestServer({})
  const [method, path] = route.split(' ')
  expect((await fetch(origin + path, { method })).status).toBe(403)
})

test('static files, API responses and errors all have the security headers', async () => {
  const { origin, headers } = await startTestServer({})
  const requests = [
    ['/', {}, 200],
    ['/api/manifest', { headers }, 200],
    ['/api/manifest', {}, 403],
    ['/api/file', { headers }, 404],
    ['/v1/traces', { headers }, 405],
    ['/api/call', { method: 'POST', headers, body: '{' }, 500],
  ]
  for (const [path, init, expectedStatus] of requests) {
    const response = await fetch(origin + path, init)
    expect({ status: response.status, ...Object.fromEntries(response.headers) }).toMatchObject({
      status: expectedStatus,
      'cache-control': 'no-store',
      'content-security-policy': expect.stringContaining("frame-ancestors 'none'"),
      'cross-origin-resource-policy': 'same-origin',
      'x-content-type-options': 'nosniff',
    })
  }
})

test('the server serves no file outside the site directory', async () => {
  const { path } = createCliWorkspace({ 'private.txt': 'private' })
  mkdirSync(path('site'))
  const { url, close } = await startPageServer({ site: path('site'), port: 0, file: undefined, tools: {} })
  onTestFinished(close)
  for (const requestPath of ['/../private.txt', '/..%2fprivate.txt', '/%2e%2e/private.txt', '/..\\private.txt']) {
    const [response] = await once(get(url, { path: requestPath }), 'response')
    expect(response.resume().statusCode).toBeOneOf([400, 404])
  }
})

test("the server does not replace the global Request and Response of the user's tools", async () => {
  const { tools } = await startTestServer({ compare: () => [Request === NativeRequest, Response === NativeResponse] })
  expect((await run([{ id: 'a', tool: 'compare' }], { tools }).result).output).toEqual([true, true])
})

test("the API describes each tool's params as JSON Schema, if they are representable", async () => {
  const createToolWithParams = (params) => defineTool({ params, run: () => 1 })
  const { origin, headers } = await startTestServer({
    json: createToolWithParams({ type: 'object' }),
    zod: createToolWithParams(z.object({ city: z.string(), days: z.number().default(1) })),
    dated: createToolWithParams(z.object({ on: z.date() })),
  })
  const { tools } = await (await fetch(`${origin}/api/manifest`, { headers })).json()
  expect(tools.map(({ params }) => params)).toMatchObject([
    { type: 'object' },
    { properties: { city: { type: 'string' }, days: { default: 1 } }, required: ['city'] },
    undefined,
  ])
})

test('a remote tool preserves retries, permanent errors and added nodes', async () => {
  const { tools } = await startTestServer({
    flaky: defineTool({
      idempotent: true,
      run(params, { attempt, addNodes }) {
        if (attempt === 1) throw new Error('not yet')
        addNodes([{ id: 'added', tool: 'refuses' }])
        return params
      },
    }),
    refuses: defineTool({ idempotent: true, run: () => Promise.reject(new ToolError('no', { permanent: true })) }),
  })
  const { nodes } = await run([{ id: 'a', tool: 'flaky', params: { city: '北京' } }], { tools }).result
  expect(nodes.a).toMatchObject({ attempts: 2, output: { city: '北京' } })
  expect(nodes.added).toMatchObject({ attempts: 1, error: 'no' })
})

test('stopping a run aborts the remote tool', async () => {
  const signals = []
  const { tools } = await startTestServer({ waits: (_, { signal }) => new Promise(() => signals.push(signal)) })
  const { stop } = run([{ id: 'a', tool: 'waits' }], { tools })
  await vi.waitFor(() => expect(signals).toHaveLength(1), 20_000)
  stop()
  await vi.waitFor(() => expect(signals[0].aborted).toBe(true), 20_000)
  expect(signals[0].reason).toMatchObject({ name: 'AbortError' })
})

test("a remote tool's streamed text arrives before the call ends", async () => {
  const output = Promise.withResolvers()
  const { origin, headers } = await startTestServer({ chat: (_, { stream }) => (stream('Hi'), output.promise) })
  const body = JSON.stringify({ tool: 'chat', params: {} })
  const response = await fetch(`${origin}/api/call`, { method: 'POST', headers, body })
  const chunks = response.body.pipeThrough(new TextDecoderStream()).values()
  expect((await chunks.next()).value).toBe('{"text":"Hi"}\n')
  output.resolve(1)
  expect(await Array.fromAsync(chunks)).toEqual(['{"output":1}\n'])
})

test('a call reports that the server stopped while it was in flight', async () => {
  const { tools, close } = await startTestServer({ waits: () => new Promise(() => setTimeout(close, 100)) })
  expect((await run([{ id: 'a', tool: 'waits' }], { tools }).result).nodes.a.error).toMatch(/Restart it/)
})

test('a call reports that the server has stopped', async () => {
  const { tools, close } = await startTestServer({ one: () => 1 })
  close()
  expect((await run([{ id: 'a', tool: 'one' }], { tools }).result).nodes.a.error).toMatch(/Restart it/)
})

test("the server's API key is sent neither to the page nor to a URL that the page specifies", async () => {
  const apiKey = 'sk-server-91b2'
  const configuredServer = await startMockServer((response) =>
    sendJson(response, 401, { error: { message: `Bad key ${apiKey}` } }),
  )
  const otherServer = await startMockModel('Hi')
  const { origin, token, headers } = await startTestServer({}, { default: { baseUrl: configuredServer.url, apiKey } })
  expect(await (await fetch(`${origin}/api/models`, { headers })).json()).toEqual({
    default: { baseUrl: configuredServer.url },
  })
  const runThinkNode = (name) =>
    run([{ id: 'a', type: 'think', params: { prompt: 'Hi' } }], {
      model: { baseUrl: otherServer.url, via: { api: `${origin}/api/`, token, name } },
    }).result

  expect((await runThinkNode('default')).nodes.a.error).toContain('Bad key [key]')
  expect([configuredServer.requests[0].headers.authorization, otherServer.requests]).toEqual([`Bearer ${apiKey}`, []])
  expect((await runThinkNode(undefined)).output).toBe('Hi')
  expect(otherServer.requests[0].headers.authorization).toBeUndefined()
})
