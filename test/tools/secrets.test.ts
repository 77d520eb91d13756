import { expect, test } from 'vitest'
import { isSecretAllowed } from '../../src/security/host-rules.ts'
import { run, writeRun } from '../../src/index.ts'
import { callHttp, getHost, createRedirectHandler } from '../support/http.ts'
import { startMockServer, sendJson } from '../support/loopback.ts'

const VALUE = 'dummy/Key+42=&"x'
const auth = { secret: 'KEY' }
const sendOk = (response) => response.end('ok')
const createAccess = (...servers) => ({
  allowHosts: ['127.0.0.1'],
  secrets: { KEY: { value: `${VALUE}\n`, hosts: servers.map(getHost) } },
})

test('sends a secret in the location that auth specifies', async () => {
  const server = await startMockServer(sendOk)
  const authConfigs = [auth, { ...auth, header: 'X-Api-Key' }, { ...auth, query: 'key' }]
  await callHttp({ url: server.url, auth: authConfigs, query: { q: 1 } }, createAccess(server))
  await callHttp({ url: server.url, auth: { ...auth, scheme: 'Basic' } }, createAccess(server))
  const [first, second] = server.requests
  expect(first.headers).toMatchObject({ authorization: `Bearer ${VALUE}`, 'x-api-key': VALUE })
  expect(Object.fromEntries(new URL(first.url, server.url).searchParams)).toEqual({ q: '1', key: VALUE })
  expect(second.headers.authorization).toBe(`Basic ${VALUE}`)
})

test.each([
  ['KEY', /the secret KEY may be sent only to 127.*secrets: \{ KEY: \{ value, hosts/],
  ['OTHER', /there is no secret OTHER/],
  ['constructor', /there is no secret constructor/],
])('sends no request if the secret %s is not allowed for the host', async (secret, message) => {
  const [allowed, other] = [await startMockServer(sendOk), await startMockServer(sendOk)]
  const node = await callHttp({ url: other.url, auth: { secret } }, createAccess(allowed))
  expect(node).toMatchObject({ attempts: 1, error: expect.stringMatching(message) })
  expect(other.requests).toEqual([])
})

test('does not substitute secrets into text, and ignores a Host header override', async () => {
  const server = await startMockServer(sendOk)
  const forged = '[secret KEY] $KEY ${KEY} {{ secret.KEY }} {"secret":"KEY"}'
  await callHttp({ url: server.url, headers: { note: forged }, body: { auth } }, createAccess(server))
  await callHttp({ url: server.url, headers: { host: 'other.example' }, auth }, createAccess(server))
  expect(JSON.stringify(server.requests[0])).not.toContain('dummy')
  expect(server.requests[1].headers.host).toBe(getHost(server))
})

test.each([
  ['api.example.com', 'https://api.example.com', true],
  ['api.example.com', 'http://api.example.com', false],
  ['http://api.example.com', 'http://api.example.com', true],
  ['localhost:81', 'http://localhost:81', true],
  ['93.184.216.34', 'http://93.184.216.34', false],
  ['[2606:2800::1]', 'http://[2606:2800::1]', false],
  ['10.0.0.7', 'http://10.0.0.7', true],
  ['[::1]', 'http://[::1]', true],
  ['*', 'https://api.example.com', false],
])('allowsSecret with rule %s and URL %s is %s', (rule, url, expected) =>
  expect(isSecretAllowed([rule], new URL(url))).toBe(expected),
)

test('a redirect forwards a secret only to its allowed hosts, and no other credential cross-origin', async () => {
  const other = await startMockServer(sendOk)
  const first = await startMockServer(createRedirectHandler(other.url, 307))
  const params = {
    url: first.url,
    auth: { ...auth, header: 'x-odd' },
    headers: { cookie: 'a=b', accept: 'text/plain' },
  }
  await callHttp(params, createAccess(first))
  await callHttp(params, createAccess(first, other))
  expect(other.requests.map(({ headers }) => [headers['x-odd'], headers.cookie, headers.accept])).toEqual([
    [undefined, undefined, 'text/plain'],
    [VALUE, undefined, 'text/plain'],
  ])
})

test('does not follow a redirect that copies a secret in the query to another host', async () => {
  const other = await startMockServer(sendOk)
  const first = await startMockServer((response, { url }) => createRedirectHandler(other.url + url)(response))
  const { error } = await callHttp({ url: first.url, auth: { ...auth, query: 'key' } }, createAccess(first))
  expect(error).toMatch(/a redirect would send the secret KEY there/)
  expect(other.requests).toEqual([])
})

const escapeUnicode = (text) =>
  text.replace(/\W/g, (character) => `\\u00${character.charCodeAt(0).toString(16).toUpperCase()}`)

test.each(
  Object.entries({
    'as text': (response) => response.end(VALUE),
    'in a header': (response) => response.setHeader('x-echo', VALUE).end(),
    'in JSON': (response) => sendJson(response, 200, { echo: VALUE }),
    'in JSON inside JSON': (response) => sendJson(response, 200, { echo: JSON.stringify([VALUE]) }),
    'with escaped slashes': (response) => sendJson(response, 200, JSON.stringify([VALUE]).replace('/', '\\/')),
    'with \\u escapes': (response) => sendJson(response, 200, `["${escapeUnicode(VALUE)}"]`),
    'in a URL': (response, { url }) => response.end(url + encodeURIComponent(url)),
    'in HTML': (response) => response.end(VALUE.replace('&', '&amp;').replace('"', '&#34;')),
    'at the truncation point of an error': (response) => response.writeHead(401).end('.'.repeat(488) + VALUE),
    'in the path of a redirect': (response, { index }) =>
      index ? response.writeHead(404).end() : createRedirectHandler(`/${encodeURIComponent(VALUE)}`)(response),
  }),
)('an echo %s is redacted from the log', async (_, respond) => {
  const server = await startMockServer(respond)
  const params = { url: server.url, auth: { ...auth, query: 'key' } }
  const { result, log } = run([{ id: 'call', tool: 'http', params }], createAccess(server))
  await result
  expect(writeRun(log)).toContain('[secret KEY]')
  expect(writeRun(log)).not.toMatch(/dummy|is not valid JSON/)
})

test('redacts the response to a request without auth, except for short secret values', async () => {
  const { url } = await startMockServer((response) => response.end(`test ${VALUE}`))
  const options = createAccess()
  options.secrets.SHORT = { value: 'test', hosts: [] }
  expect((await callHttp({ url }, options)).output.body).toBe('test [secret KEY]')
})

test.each([
  [{ KEY: 'dummy' }, /must be \{ value, hosts/],
  [{ KEY: { value: undefined, hosts: ['a.example'] } }, /KEY has no value/],
  [{ KEY: { value: 'dummy', hosts: ['*'] } }, /hosts is not a host such as/],
])('a malformed secret is rejected before the run starts', (secrets, message) =>
  expect(() => run([{ id: 'a', type: 'aggregate' }], { secrets })).toThrow(message),
)
