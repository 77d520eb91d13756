import { expect, test } from 'vitest'
import { isHostAllowed, isHostRule, mayBePrivateInBrowser, parseBlockedHost } from '../../src/security/host-rules.ts'
import { run } from '../../src/index.ts'
import { isPrivateAddress } from '../../src/security/private-address.ts'
import { createWebClient } from '../../src/security/web-client.ts'
import { callHttp, getHost, createRedirectHandler } from '../support/http.ts'
import { startMockServer } from '../support/loopback.ts'

const sendOk = (response) => response.end('ok')
const { signal } = new AbortController()

// These addresses are only classified. No request is sent to any of them.
const PRIVATE_ADDRESSES = `0.0.0.0 10.1.2.3 100.64.0.1 127.8.8.8 169.254.169.254 172.16.0.1 172.31.255.255 192.168.0.1 192.0.0.192
  198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 168.63.129.16 :: ::1 fe80::1 fe80::1%eth0 fec0::1 fd00:ec2::254 ff02::1
  ::ffff:10.0.0.1 ::ffff:7f00:1 ::7f00:1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1::1 2001::1 not-an-address`

test.each(PRIVATE_ADDRESSES.split(/\s+/))('%s is private', (address) => expect(isPrivateAddress(address)).toBe(true))

test.each(['1.1.1.1', '172.32.0.1', '100.128.0.1', '2606:4700::1111', '::ffff:1.1.1.1', '64:ff9b::101:101'])(
  '%s is public',
  (address) => expect(isPrivateAddress(address)).toBe(false),
)

test.each([
  ['https://example.com', false],
  ['http://example.com', true],
  ['https://nas', true],
  ['https://printer.local.', true],
  ['https://app.localhost', true],
  ['https://0x7f.1', true],
  ['https://[::1]', true],
])('mayBePrivateInBrowser(%s) is %s', (url, expected) => expect(mayBePrivateInBrowser(new URL(url))).toBe(expected))

test.each([
  ['localhost', 'http://localhost:81', true],
  [' LocalHost:81 ', 'http://localhost.:81', true],
  ['localhost:81', 'http://localhost:82', false],
  ['localhost:80', 'http://localhost', true],
  ['localhost:80', 'https://localhost', false],
  ['http://localhost:81/', 'http://localhost:81/a', true],
  ['[::1]:81', 'http://[0:0::1]:81', true],
  ['bücher.example', 'https://xn--bcher-kva.example', true],
  ['corp.example', 'https://a.corp.example', false],
  ['*.corp.example', 'https://a.b.corp.example', true],
  ['*.corp.example', 'https://notcorp.example', false],
  ['*', 'http://anything', true],
])('allowsHost with rule "%s" and URL %s is %s', (rule, url, expected) =>
  expect(isHostAllowed([rule], new URL(url))).toBe(expected),
)

test.each(['', 'a b', 'a/path', 'user@a', 'a:99999', 'ftp://a', 'a*.b'])('"%s" is not a valid host rule', (rule) => {
  expect(isHostRule(rule)).toBe(false)
  expect(() => run([{ id: 'a', type: 'aggregate' }], { allowHosts: [rule] })).toThrow(/is not a host such as/)
})

test.each(['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '127.1', '0177.0.0.1', '[::ffff:127.0.0.1]'])(
  'a plan can call loopback as %s only if the host named in the error is allowed',
  async (name) => {
    const server = await startMockServer(sendOk)
    const url = server.url.replace('127.0.0.1', name)
    const host = getHost({ url })
    expect(await callHttp({ url })).toMatchObject({
      attempts: 1,
      error: `Nothing was sent to ${host}: it is a private address. To allow it, pass the option allowHosts: ['${host}'].`,
    })
    expect(server.requests).toEqual([])
    expect((await callHttp({ url }, { allowHosts: [host] })).output.body).toBe('ok')
    // The pooled connection must not be reused by a run without `allowHosts`.
    expect(parseBlockedHost((await callHttp({ url })).error)).toBe(host)
  },
)

test.each(['127.0.0.1', 'localhost'])('a redirect to %s requires its own allowHosts entry', async (name) => {
  const targetServer = await startMockServer(sendOk)
  const target = { url: targetServer.url.replace('127.0.0.1', name) }
  const redirectServer = await startMockServer(createRedirectHandler(target.url))
  const { error } = await callHttp({ url: redirectServer.url }, { allowHosts: [getHost(redirectServer)] })
  expect(error).toContain(
    `Nothing was sent to ${getHost(target)}: it is a private address, to which ${redirectServer.url}/`,
  )
  expect(targetServer.requests).toEqual([])
  expect(
    (await callHttp({ url: redirectServer.url }, { allowHosts: [getHost(redirectServer), getHost(target)] })).output
      .body,
  ).toBe('ok')
})

test('a user-configured URL may be private, but may not redirect to another private host', async () => {
  const targetServer = await startMockServer(sendOk)
  const redirectServer = await startMockServer((response, { url }) =>
    url === '/here' ? sendOk(response) : createRedirectHandler(url === '/near' ? '/here' : targetServer.url)(response),
  )
  const fetchPath = (path) =>
    createWebClient()({ url: new URL(path, redirectServer.url), isUserConfigured: true }, signal)
  expect(await fetchPath('/near')).toMatchObject({ text: 'ok', url: `${redirectServer.url}/here` })
  await expect(fetchPath('/far')).rejects.toThrow(/private address/)
  expect((await callHttp({ url: targetServer.url, isUserConfigured: true })).status).toBe('failed')
  expect(targetServer.requests).toEqual([])
})

test.each([301, 302, 303, 307, 308])('a %i redirect transforms the request as fetch does', async (status) => {
  const { url, requests } = await startMockServer((response, seen) =>
    seen.url === '/end' ? sendOk(response) : createRedirectHandler('/end', status)(response),
  )
  const seen = () => requests.splice(0).map(({ method, body, headers }) => [method, body, headers['content-type']])
  for (const method of ['POST', 'PUT']) {
    const request = { method, body: 'text', headers: { 'content-type': 'text/x-note' } }
    await fetch(url, request)
    const expected = seen()
    await callHttp({ url, ...request }, { allowHosts: ['127.0.0.1'] })
    expect(seen()).toEqual(expected)
  }
})

test.each([
  ['/again', /redirects more than 20 times/],
  ['data:,text', /other than an http/],
])('a redirect to %s fails without a retry', async (location, message) => {
  const { url } = await startMockServer(createRedirectHandler(location))
  const node = await callHttp({ url }, { allowHosts: ['127.0.0.1'] })
  expect(node).toMatchObject({ attempts: 1, error: expect.stringMatching(message) })
})
