import { expect, test } from 'vitest'
import { readPlan } from '../../src/formats/plan/plan-file.ts'
import { createRedactor } from '../../src/tools/mcp/keys.ts'
import { callHttp, getHost, createRedirectHandler } from '../support/http.ts'
import { startMockServer } from '../support/loopback.ts'

const VALUE = 'dummy>>>Key???42&"x'
const FORM_HEADERS = { 'content-type': 'application/x-www-form-urlencoded' }
const startServer = () => startMockServer((response) => response.end())
const createAccess = (server) => ({
  allowHosts: ['127.0.0.1'],
  secrets: { KEY: { value: VALUE, hosts: [getHost(server)] } },
})

test.each(['base64', 'base64url', 'hex'])('an echo in %s is redacted at every alignment', async (encoding) => {
  const echoes = ['', 'a', 'ab', 'Bearer '].map((prefix) => Buffer.from(`${prefix}${VALUE}!`).toString(encoding))
  const server = await startMockServer((response) =>
    response.end([...echoes, ...echoes.map(encodeURIComponent)].join('\n')),
  )
  const { output } = await callHttp({ url: server.url, auth: { secret: 'KEY' } }, createAccess(server))
  expect(output.body.split('\n')).toEqual(Array(8).fill(expect.stringContaining('[secret KEY]')))
  expect(createRedactor([VALUE])(echoes)).toEqual(Array(4).fill(expect.stringContaining('[hidden]')))
})

test.each([
  [{ body: { client_id: 'app' } }, JSON.stringify({ client_id: 'app', client_secret: VALUE })],
  [{ body: {} }, JSON.stringify({ client_secret: VALUE })],
  [{ body: 'scope=a%20b', headers: FORM_HEADERS }, `scope=a%20b&${new URLSearchParams({ client_secret: VALUE })}`],
])('auth.body adds a secret to %j, and a redirect to another host drops it', async (params, expected) => {
  const other = await startServer()
  const server = await startMockServer(createRedirectHandler(other.url, 307))
  const node = await callHttp(
    { url: server.url, auth: { secret: 'KEY', body: 'client_secret' }, ...params },
    createAccess(server),
  )
  expect(server.requests[0].body).toBe(expected)
  expect(server.requests[0].headers).not.toHaveProperty('authorization')
  expect(other.requests).toHaveLength(1)
  expect(JSON.stringify([node, other.requests])).not.toContain('dummy')
})

test.each([{}, { body: 'text' }, { body: [] }])('auth.body is rejected with %j', async (params) => {
  const server = await startServer()
  const { error } = await callHttp(
    { url: server.url, auth: { secret: 'KEY', body: 'key' }, ...params },
    createAccess(server),
  )
  expect([error, server.requests]).toEqual([expect.stringContaining('auth.body needs params.body'), []])
})

test.each([
  [{ api_key: 'dummy' }, ['api_key']],
  [{ user: 'me', password: '{{ $.input.password }}' }, ['password']],
  ['grant_type=client_credentials&client_secret=dummy', ['client_secret']],
  ['user={{ $.input.user }}', []],
  [{ secret: true, key: 'name', access_token: '{{ $.login.token }}', password: 'YOUR_PASSWORD' }, []],
])('the body %j is reported to contain the keys %j', (body, names) => {
  const { problems } = readPlan({
    input: { password: 'dummy', user: 'me&password=x' },
    nodes: [
      { id: 'login', tool: 'any' },
      { id: 'call', tool: 'http', params: { url: 'https://a.example', body } },
    ],
  })
  expect(problems.filter(({ code }) => code === 'key_in_plan').map(({ message }) => message)).toEqual(
    names.map((name) => expect.stringContaining(`auth: { secret: NAME, body: ${name} }`)),
  )
})
