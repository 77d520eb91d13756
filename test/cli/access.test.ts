import { once } from 'node:events'
import { request } from 'node:http'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createWebClientFromFlags } from '../../src/node/cli/inputs/access-flags.ts'
import { promptForConfirmation } from '../../src/node/cli/terminal/prompts.ts'
import { startPageServer } from '../../src/node/server/server.ts'
import { createPageWebClient } from '../../src/tools/remote/web-proxy.ts'
import { createCliWorkspace } from '../support/cli.ts'
import { getHost } from '../support/http.ts'
import { startMockServer, sendJson } from '../support/loopback.ts'

vi.mock('../../src/node/cli/terminal/prompts.ts', async (importOriginal) => ({
  ...(await importOriginal()),
  isInteractiveTerminal: () => true,
  promptForConfirmation: vi.fn<typeof promptForConfirmation>(),
}))

const SECRET_VALUE = 'dummy-value-1234'
const echoAuthorization = (response, { headers }) => sendJson(response, 200, { got: headers.authorization })
const { signal } = new AbortController()

test('adding the flag that each error suggests makes the run succeed, and no output contains the secret', async () => {
  const server = await startMockServer(echoAuthorization)
  const nodes = [{ id: 'call', tool: 'http', params: { url: server.url, auth: { secret: 'TOKEN' } } }]
  const { json, read } = createCliWorkspace({ 'plan.json': { nodes } })
  const flags = []
  const runPlan = () =>
    json(['run', 'plan.json', '--out', 'run.jsonl', '--force', ...flags], { env: { TOKEN: SECRET_VALUE } })
  for (const expected of ['--secret', '--allow-host']) {
    flags.push(...(await runPlan()).value.nodes.call.error.split(' ').slice(-2))
    expect(flags.at(-2)).toBe(expected)
    expect(server.requests).toEqual([])
  }
  const { value, stdout, stderr } = await runPlan()
  expect(server.requests[0].headers.authorization).toBe(`Bearer ${SECRET_VALUE}`)
  expect(value.output.body).toEqual({ got: 'Bearer [secret TOKEN]' })
  expect(stdout + stderr + read('run.jsonl')).not.toContain(SECRET_VALUE)
})

test.each([
  [['--secret', SECRET_VALUE], /NAME=HOST/],
  [['--secret', 'UNSET=a.example'], /set the environment variable UNSET/],
  [['--secret', `TOKEN=${SECRET_VALUE}`], /must be a host, not the secret's value/],
  [['--secret', 'TOKEN=a.example/v1'], /is not a host such as/],
  [['--allow-host', 'a b'], /"a b" is not a host/],
])('rejects %j without printing the secret', async (flags, message) => {
  const { dagscope } = createCliWorkspace({ 'plan.json': [{ id: 'a', type: 'aggregate' }] })
  const { code, stderr } = await dagscope(['run', 'plan.json', ...flags], { env: { TOKEN: SECRET_VALUE } })
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)])
  expect(stderr).not.toContain(SECRET_VALUE)
})

test('prompts once for each private host on a TTY', async () => {
  const [allowedServer, deniedServer] = [
    await startMockServer(echoAuthorization),
    await startMockServer(echoAuthorization),
  ]
  promptForConfirmation.mockImplementation(async (question) => question.includes(`${getHost(allowedServer)},`))
  const web = createWebClientFromFlags({})
  await Promise.allSettled(
    [allowedServer, deniedServer, allowedServer, deniedServer].map(({ url }) => web({ url: new URL(url) }, signal)),
  )
  expect([
    promptForConfirmation.mock.calls.length,
    allowedServer.requests.length,
    deniedServer.requests.length,
  ]).toEqual([2, 2, 0])
})

async function startTestServer(access = {}) {
  const { path } = createCliWorkspace({ 'index.html': 'the page' })
  const { url, close } = await startPageServer({ site: path('.'), port: 0, file: undefined, tools: {}, access })
  onTestFinished(close)
  const { origin, hash } = new URL(url)
  return { origin, api: `${origin}/api/`, token: hash.replace('#token=', ''), close }
}

async function sendRequest(url, headers, body?) {
  const [response] = await once(request(url, { method: body ? 'POST' : 'GET', headers }).end(body), 'response')
  return response.resume()
}

test('the server proxies a request only with a valid token, Host and Origin', async () => {
  const target = await startMockServer(echoAuthorization)
  const [{ api, token, origin }, other] = [await startTestServer(), await startTestServer()]
  const body = JSON.stringify({ url: target.url, access: { allowHosts: [getHost(target)] } })
  const authorization = `Bearer ${token}`
  for (const headers of [
    {},
    { authorization: `Bearer ${other.token}` },
    { authorization: authorization.slice(0, -1) },
    { authorization, origin: other.origin },
    { authorization, origin: 'null' },
    { authorization, host: 'other.example', origin: 'http://other.example' },
    { authorization, host: 'localhost.other.example' },
  ]) {
    const { statusCode, headers: given } = await sendRequest(`${api}web`, headers, body)
    expect([statusCode, given['access-control-allow-origin']]).toEqual([403, undefined])
  }
  expect(target.requests).toEqual([])
  await sendRequest(`${api}web`, { authorization, origin }, body)
  expect(target.requests).toHaveLength(1)
})

test('the content security policy forbids framing and inline code', async () => {
  const policy = (await sendRequest((await startTestServer()).origin, {})).headers['content-security-policy']
  expect(policy).toContain("frame-ancestors 'none'")
  expect(policy).not.toMatch(/'unsafe-/)
})

test("the page can use the server's secret, but cannot read it or add a host to it", async () => {
  const [allowed, other] = [await startMockServer(echoAuthorization), await startMockServer(echoAuthorization)]
  const serverConnection = await startTestServer({
    secrets: { TOKEN: { value: SECRET_VALUE, hosts: [getHost(allowed)] } },
  })
  const accessResponse = await fetch(`${serverConnection.api}web`, {
    headers: { authorization: `Bearer ${serverConnection.token}` },
  })
  expect(await accessResponse.json()).toEqual({ allowHosts: [], secrets: { TOKEN: { hosts: [getHost(allowed)] } } })

  const web = createPageWebClient(
    { allowHosts: ['127.0.0.1'], secrets: { TOKEN: { value: 'x', hosts: [getHost(other)] } } },
    serverConnection,
  )
  const callWeb = ({ url }) => web({ url: new URL(url), auth: { secret: 'TOKEN' } }, signal)
  expect((await callWeb(allowed)).text).toBe('{"got":"Bearer [secret TOKEN]"}')
  await expect(callWeb(other)).rejects.toMatchObject({
    permanent: true,
    message: expect.stringContaining(`restart dagscope with --secret TOKEN=${getHost(other)}`),
  })
  expect(other.requests).toEqual([])
})

test('a proxied request preserves Retry-After, aborts with its call, and reports a stopped server', async () => {
  const target = await startMockServer(
    (response, { index }) => index || sendJson(response, 429, {}, { 'retry-after': '2' }),
  )
  const serverConnection = await startTestServer({ allowHosts: [getHost(target)] })
  const callWeb = (given = signal) => createPageWebClient({}, serverConnection)({ url: new URL(target.url) }, given)
  await expect(callWeb()).rejects.toMatchObject({ permanent: false, retryAfterMs: 2000 })

  const controller = new AbortController()
  const pendingCall = callWeb(controller.signal).catch(() => {})
  await vi.waitFor(() => expect(target.requests).toHaveLength(2), 20_000)
  controller.abort()
  await Promise.all([pendingCall, target.requests[1].closed])

  serverConnection.close()
  await expect(callWeb()).rejects.toThrow(/Restart it/)
})
