import { describe, expect, onTestFinished, test } from 'vitest'
import { connectMcp } from '../../src/node/index.ts'
import { toFailure } from '../../src/runtime/thrown.ts'
import { startPageServer } from '../../src/node/server/server.ts'
import { createAllTools } from '../../src/tools/builtins.ts'
import { callRemoteTool } from '../../src/runtime/remote/remote-call.ts'
import { createPageWebClient } from '../../src/tools/remote/web-proxy.ts'
import { createWebClient } from '../../src/security/web-client.ts'
import { findFreePort } from '../support/free-port.ts'
import { createRedirectHandler } from '../support/http.ts'
import { startMockServer } from '../support/loopback.ts'
import { startEverythingServer, getOfficialServerConfig, getMisbehavingServerConfig } from '../support/mcp.ts'

const ACCESS = { allowHosts: ['127.0.0.1'] }
const CONTEXT = { signal: new AbortController().signal, idempotencyKey: 'key', stream() {} }

async function hasNoEffect(call) {
  const error = await call.then(
    () => expect.unreachable('The call succeeded.'),
    (thrown) => thrown,
  )
  return toFailure(error).noEffect === true
}

async function startLocalServer(tools = {}) {
  const server = await startPageServer({ site: import.meta.dirname, port: 0, file: undefined, tools })
  onTestFinished(server.close)
  const { origin, hash } = new URL(server.url)
  return { api: `${origin}/api/`, token: hash.replace('#token=', '') }
}

const createHttpTool = (web) => createAllTools({ web }).http
const getClosedUrl = async () => `http://127.0.0.1:${await findFreePort()}`
const startServer = async (respond) => (await startMockServer(respond)).url
const startStatusServer = (status) => startServer((response) => response.writeHead(status).end())
const startRedirectServer = (location) => startServer(createRedirectHandler(location, 303))

const CALLERS = {
  directly: async (params) => createHttpTool(createWebClient(ACCESS)).run(params, CONTEXT),
  'through the local server': async (params) =>
    createHttpTool(createPageWebClient(ACCESS, await startLocalServer())).run(params, CONTEXT),
  'as a tool of the local server': async (params) =>
    callRemoteTool(await startLocalServer({ post: createHttpTool(createWebClient(ACCESS)) }), 'post', params, CONTEXT),
}

describe.each(Object.entries(CALLERS))('a POST made %s', (_, call) => {
  test.each([
    ['an invalid URL', true, async () => ({ url: 'ftp://127.0.0.1' })],
    ['an invalid header', true, async () => ({ url: await startStatusServer(200), headers: { a: 'b\nc' } })],
    ['a disallowed host', true, async () => ({ url: (await getClosedUrl()).replace('127.0.0.1', 'localhost') })],
    ['an unknown secret', true, async () => ({ url: await startStatusServer(200), auth: { secret: 'KEY' } })],
    ['a refused connection', true, async () => ({ url: await getClosedUrl() })],
    ['a failed TLS handshake', true, async () => ({ url: (await startStatusServer(200)).replace('http', 'https') })],
    ['HTTP 422', true, async () => ({ url: await startStatusServer(422) })],
    ['HTTP 503', false, async () => ({ url: await startStatusServer(503) })],
    ['a dropped connection', false, async () => ({ url: await startServer((response) => response.destroy()) })],
    ['a redirect to HTTP 404', false, async () => ({ url: await startRedirectServer(await startStatusServer(404)) })],
    ['a redirect to a closed port', false, async () => ({ url: await startRedirectServer(await getClosedUrl()) })],
    ['a redirect to an invalid URL', false, async () => ({ url: await startRedirectServer('ftp://127.0.0.1') })],
  ])('after %s, noEffect is %s', async (_cause, expected, createParams) => {
    expect(await hasNoEffect(call({ body: { amount: 5 }, ...(await createParams()) }))).toBe(expected)
  })
})

describe('an MCP call', () => {
  async function connectServer(server) {
    const { tools, close } = await connectMcp({ mcpServers: { server } })
    onTestFinished(close)
    return (name, params = {}) => hasNoEffect(tools[`server__${name}`].run(params, CONTEXT))
  }

  test('has no effect if its arguments are rejected', async () => {
    expect(await (await connectServer(getOfficialServerConfig('everything')))('get-sum', { a: 'one' })).toBe(true)
  })

  test('may have taken effect if the tool fails or its process exits', async () => {
    const call = await connectServer(getMisbehavingServerConfig())
    expect([await call('fail'), await call('die')]).toEqual([false, false])
  })

  test('has no effect if the connection is refused', async () => {
    const server = await startEverythingServer()
    const call = await connectServer({ url: server.url })
    server.close()
    // The first call may be written to a pooled socket whose close has not been noticed yet.
    await expect.poll(() => call('echo', { message: 'hi' })).toBe(true)
  })
})
