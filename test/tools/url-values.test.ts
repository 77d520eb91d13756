import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { run } from '../../src/index.ts'
import { callHttp, getHost } from '../support/http.ts'
import { startMockServer } from '../support/loopback.ts'

const ALLOW_LOOPBACK = { allowHosts: ['127.0.0.1'] }
const ONE_ATTEMPT = { retry: { max_attempts: 1 } }
const startServer = () => startMockServer((response) => response.end('ok'))

/** Returns the URL that `template` resolves to, or the node's error. The run is simulated, so no request is sent. */
async function fillUrl(template, input) {
  const node = await callHttp({ url: template }, { input, simulate: true })
  return node.status === 'done' ? node.params.url : `${node.reason}: ${node.error}`
}

test('url-values.yaml percent-encodes its values, and rejects dot segments', async () => {
  const server = await startServer()
  const { nodes } = await run(readFileSync(new URL('../cases/url-values.yaml', import.meta.url), 'utf8'), {
    input: { base: server.url },
    secrets: { KEY: { value: 'dummy-value', hosts: [getHost(server)] } },
    ...ALLOW_LOOPBACK,
  }).result
  expect(server.requests.map(({ url }) => url).sort()).toEqual(['/search?q=AT%26T&n=1', '/tags/C%23/posts'])
  expect(nodes.user).toMatchObject({
    reason: 'bad_input',
    error: expect.stringContaining('$.input.user puts the segment ".."'),
  })
})

test.each([
  ['https://a.example/repos/{{ $.input.a }}/issues', 'nodejs/node', '', 'https://a.example/repos/nodejs/node/issues'],
  ['{{ $.input.a }}{{ $.input.b }}', 'https://a.example', '/x?y=%20', 'https://a.example/x?y=%20'],
  ['{{ $.input.a }}\n', 'https://a.example/x?y=1', '', 'https://a.example/x?y=1'],
  ['{{ $.input.a }}&to={{ $.input.b }}', 'https://a.example/?x', 'a/../b', 'https://a.example/?x&to=a%2F..%2Fb'],
  ['{{ $.input.a }}/../{{ $.input.b }}', 'https://a.example/v1', 'x', 'https://a.example/v1/../x'],
  ['https://{{ $.input.a }}{{ $.input.b }}', 'a.example:8443', '/x y', 'https://a.example:8443/x%20y'],
  ['https://{{ $.input.a }}.example:{{ $.input.b }}/', 'eu', 8443, 'https://eu.example:8443/'],
  ['http{{ $.input.a }}://node{{ $.input.b }}/', 's', 2, 'https://node2/'],
  ['http://[{{ $.input.a }}]/', '::1', '', 'http://[::1]/'],
  ['https://a.example/?like=%{{ $.input.a }}', '41', '', 'https://a.example/?like=%2541'],
])('%j with %j and %j is %s', async (template, a, b, expected) =>
  expect(await fillUrl(template, { a, b })).toBe(expected),
)

test.each([
  ['https://a.example/x/{{ $.input.a }}{{ $.input.b }}/y', '.', '.'],
  ['https://a.example/x/.{{ $.input.a }}', '', ''],
  ['https://a.example/x/%2E{{ $.input.a }}?q', '.', ''],
  ['https://a.example/x/{{ $.input.a }}..', 'y/', ''],
  ['https://a.example/x\\{{ $.input.a }}\t. \n', '.', ''],
  ['https://a.example{{ $.input.a }}/x', '.b.example', ''],
  ['https://a.example{{ $.input.a }}', '。b。example', ''],
  ['https://a.example{{ $.input.a }}{{ $.input.b }}', '.1.', 'b.example'],
  ['https://a.example:80{{ $.input.a }}', '80', ''],
  ['https://{{ $.input.a }}/b.example', '', ''],
  ['https://a.example/?q={{ $.input.a }}', '\uD800', ''],
])('%j with %j and %j fails with bad_input', async (template, a, b) =>
  expect(await fillUrl(template, { a, b })).toMatch(/^bad_input: \$\.input/),
)

test('a mock output is valid in any part of a URL', async () => {
  const urls = [
    'https://{{ $.a.host }}:{{ $.a.port }}/{{ $.a.id }}',
    'https://a.example{{ $.a.path }}',
    '{{ $.a.base }}/{{ $.a.id }}',
  ]
  const calls = urls.map((url, index) => ({ id: `call${index}`, tool: 'http', params: { url } }))
  expect((await run([{ id: 'a', tool: 'any' }, ...calls], { simulate: true }).result).status).toBe('done')
})

test('encodes URL values in fetch_page, a fallback, a loop, a group and an added node', async () => {
  const server = await startServer()
  const createParams = (name, reference = '$.input.tag') => ({ url: `${server.url}/${name}/{{ ${reference} }}` })
  const tools = {
    fail: () => Promise.reject(new Error('down')),
    add: (_, { addNodes }) => addNodes([{ id: 'added', tool: 'http', params: createParams('added') }]),
  }
  const nodes = [
    { id: 'page', tool: 'fetch_page', params: createParams('page') },
    { id: 'fallback', tool: 'fail', fallback: { tool: 'http', params: createParams('fallback') } },
    { id: 'loop', tool: 'http', for_each: ['C#'], params: createParams('loop', '$.item') },
    { id: 'group', type: 'group', nodes: [{ id: 'inner', tool: 'http', params: createParams('group') }] },
    { id: 'add', tool: 'add' },
  ]
  await run(nodes, { input: { tag: 'C#' }, tools, ...ALLOW_LOOPBACK }).result
  const expected = ['added', 'fallback', 'group', 'loop', 'page'].map((name) => `/${name}/C%23`)
  expect(server.requests.map(({ url }) => url).sort()).toEqual(expected)
})

describe('any string', () => {
  const fragments = fc.constantFrom(...'./\\?#&=%+@:;[] \t\n\0\'"。\uD800', '..', '%2e', '%2F', '41', '{{ $.input }}')
  const anyString = fc.string({
    unit: fc.oneof({ arbitrary: fragments, weight: 3 }, fc.string({ unit: 'binary', maxLength: 1 })),
    maxLength: 5,
  })
  const checkProperty = (predicate) => fc.assert(fc.asyncProperty(anyString, predicate), { seed: 1, numRuns: 150 })
  const hasDotSegment = (path) => path.split('/').some((segment) => segment === '.' || segment === '..')

  function parseTarget(target) {
    const [path, ...query] = target.split('?')
    return { path: decodeURIComponent(path), query: [...new URLSearchParams(`?${query.join('?')}`)] }
  }

  test.each([
    ['a path segment', '/a/VALUE/b', (value) => ({ path: `/a/${value}/b`, query: [] })],
    ['the end of a path', '/a/.VALUEVALUE?n=1', (value) => ({ path: `/a/.${value}${value}`, query: [['n', '1']] })],
    [
      'a query name',
      '/?VALUE=1&n=2',
      (value) => ({
        path: '/',
        query: [
          [value, '1'],
          ['n', '2'],
        ],
      }),
    ],
    [
      'a query value',
      '/?q=%VALUE&n=2',
      (value) => ({
        path: '/',
        query: [
          ['q', `%${value}`],
          ['n', '2'],
        ],
      }),
    ],
    ['the fragment', '/a#VALUE', () => ({ path: '/a', query: [] })],
  ])('in %s round-trips, unless it is a dot segment or ill-formed', async (_, target, getExpected) => {
    const server = await startServer()
    await checkProperty(async (value) => {
      const url = server.url + target.replaceAll('VALUE', '{{ $.input.value }}')
      const node = await callHttp({ url }, { input: { value }, ...ALLOW_LOOPBACK })
      const received = server.requests.splice(0).map((request) => parseTarget(request.url))
      const isRejected = !value.isWellFormed() || hasDotSegment(getExpected(value).path)
      expect([node.reason, received]).toEqual(isRejected ? ['bad_input', []] : [null, [getExpected(value)]])
      if (!isRejected && target.includes('#'))
        expect(decodeURIComponent(new URL(node.params.url).hash.slice(1))).toBe(value)
    })
  })

  test('after the port is a path, or is rejected', async () => {
    const server = await startServer()
    await checkProperty(async (value) => {
      const options = { input: { value }, ...ALLOW_LOOPBACK }
      const node = await callHttp({ url: `${server.url}{{ $.input.value }}` }, options, ONE_ATTEMPT)
      const received = server.requests.splice(0).map((request) => parseTarget(request.url))
      expect(received).toEqual(node.status === 'done' ? [{ path: value || '/', query: [] }] : [])
    })
  })

  // These URLs are only parsed, since a request would go to whatever host the string names.
  test.each([
    ['a subdomain', 'https://VALUE.a.example/x', ({ host }) => expect(host).toMatch(/\.a\.example$/)],
    ['the host', 'https://VALUE/x', ({ hostname }) => expect(hostname).not.toBe('x')],
    [
      'the port',
      'https://a.example:VALUE/x',
      ({ hostname }, value) => expect([hostname, /^\d+$/.test(value)]).toEqual(['a.example', true]),
    ],
  ])('in %s changes no other part of the URL', async (_, template, expectAuthority) => {
    await checkProperty(async (value) => {
      const filled = await fillUrl(template.replace('VALUE', '{{ $.input.value }}'), { value })
      const url = filled.startsWith('https:') && URL.parse(filled)
      if (!url) return
      expect(url.href).toBe(`https://${url.host}/x`)
      expectAuthority(url, value)
    })
  })

  test('in the host and port is sent in the Host header', async () => {
    const server = await startServer()
    const { host, hostname, port } = new URL(server.url)
    for (const url of ['http://{{ $.input.host }}/x', 'http://{{ $.input.hostname }}:{{ $.input.port }}/x'])
      await callHttp({ url }, { input: { host, hostname, port }, ...ALLOW_LOOPBACK })
    expect(server.requests.map(({ headers, url }) => headers.host + url)).toEqual([`${host}/x`, `${host}/x`])
  })

  test("in a service's {query} round-trips, unless it is a dot segment or ill-formed", async () => {
    const server = await startMockServer((response) => response.end('<rss><channel></channel></rss>'))
    const services = { news: `${server.url}/tag/{query}/feed?q={query}` }
    await checkProperty(async (value) => {
      const topic = value.trim()
      await run([{ id: 'news', tool: 'get_news', params: { topic: '{{ $.input.topic }}' } }], {
        input: { topic },
        services,
      }).result
      const received = server.requests.splice(0).map((request) => parseTarget(request.url))
      const isRejected = !topic.isWellFormed() || hasDotSegment(topic)
      expect(received).toEqual(isRejected ? [] : [{ path: `/tag/${topic}/feed`, query: [['q', topic]] }])
    })
  })
})

test("a URL's existing query is sent unchanged, also with params.query and a secret", async () => {
  const server = await startServer()
  const target = '/x??flag&a=b%20c&list=1,2&path=/a:b~&raw=%E9%2b&&empty='
  const options = { secrets: { KEY: { value: 'dummy value', hosts: [getHost(server)] } }, ...ALLOW_LOOPBACK }
  for (const params of [{}, { query: { n: [1, 2] } }, { auth: { secret: 'KEY', query: 'key' } }])
    await callHttp({ url: server.url + target, ...params }, options)
  expect(server.requests.map(({ url }) => url)).toEqual([target, `${target}&n=1&n=2`, `${target}&key=dummy+value`])
})
