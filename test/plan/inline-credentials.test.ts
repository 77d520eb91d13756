import { expect, test, vi } from 'vitest'
import { readPlan } from '../../src/formats/plan/plan-file.ts'
import { replay, run, writeRun } from '../../src/index.ts'

const KEY = 'dummy0123456789abcdefghijklmnop'
const url = 'https://api.example.com/v1'
const createHttpNode = (params) => ({ id: 'call', tool: 'http', params: { url, ...params } })
const listCredentialProblems = (plan) => readPlan(plan).problems.filter(({ code }) => code === 'key_in_plan')

test.each([
  [{ headers: { Authorization: `Bearer ${KEY}` } }, 'secret: NAME'],
  [{ headers: { authorization: 'Basic ZHVtbXk6eA==' } }, 'secret: NAME, scheme: Basic'],
  [{ headers: { authorization: KEY } }, 'secret: NAME, header: authorization'],
  [{ headers: { 'X-API-Key': 'dummy' } }, 'secret: NAME, header: X-API-Key'],
  [{ headers: { 'PRIVATE-TOKEN': KEY } }, 'secret: NAME, header: PRIVATE-TOKEN'],
  [{ headers: { cookie: `a=1; session=${KEY}` } }, 'secret: NAME, header: cookie'],
  [{ query: { appid: KEY } }, 'secret: NAME, query: appid'],
  [{ url: `${url}?q={{ $.input.q }}&api_key=${KEY}` }, 'secret: NAME, query: api_key'],
  [{ headers: { authorization: 'Bearer {{ $.input.token }}' } }, 'secret: NAME'],
  [{ headers: '{{ $.input.headers }}' }, 'secret: NAME, header: apikey'],
  [{ url: '{{ $.input.url }}' }, 'secret: NAME, query: key'],
])('%j is an error that suggests an auth param and omits the credential', (params, auth) => {
  const input = { q: 1, token: KEY, headers: { apikey: KEY }, url: `${url}?key=${KEY}` }
  const problems = listCredentialProblems({ input, nodes: [createHttpNode(params)] })
  expect(problems).toMatchObject([{ severity: 'error', message: expect.stringContaining(`auth: { ${auth} }`) }])
  expect(JSON.stringify(problems)).not.toContain('dummy')
})

test.each([
  { headers: { authorization: 'Bearer {{ $.login.body.token }}' } },
  { headers: { authorization: 'Bearer YOUR_API_KEY', 'x-api-key': '<key>', apikey: '$KEY', 'api-key': '' } },
  { headers: { 'idempotency-key': KEY, cookie: 'lang=en', 'x-csrf-token': KEY } },
  { query: { key: 'user-123', page_token: KEY, token: '550e8400-e29b-41d4-a716-446655440000', max_tokens: 5 } },
  { auth: { secret: 'KEY' } },
])('%j contains no credential', (params) =>
  expect(listCredentialProblems([{ id: 'login', tool: 't' }, createHttpNode(params)])).toEqual([]),
)

test('reports a credential in a group, a loop and a fallback, with its line', () => {
  const problems = listCredentialProblems(`nodes:
  - id: outer
    type: group
    nodes:
      - { id: each, for_each: [1], tool: http, params: { url: "${url}", query: { api_key: ${KEY} } } }
      - { id: last, tool: t, fallback: { tool: http, params: { url: "${url}?api_key=${KEY}" } } }`)
  expect(problems.map(({ node, line }) => [node, line])).toEqual([
    ['outer/each', 5],
    ['outer/last', 6],
  ])
})

test("rejects a credential in a run's input, even in a simulation, whose run file would contain it", () => {
  const plan = [createHttpNode({ headers: { authorization: 'Bearer {{ $.input.token }}' } })]
  expect(() => run(plan, { input: { token: KEY }, simulate: true })).toThrow(/contains a key/)
})

test('rejects a credential in params edited at a breakpoint', async () => {
  const pausedRun = run([createHttpNode({})], { simulate: true, breakpoints: [{ node: 'call', on: 'before' }] })
  await vi.waitFor(() => expect(pausedRun.log.events.map(({ type }) => type)).toContain('node_held'))
  await expect(pausedRun.act('call', { kind: 'params', params: { url, query: { api_key: KEY } } })).rejects.toThrow(
    /a key/,
  )
  pausedRun.stop()
  await pausedRun.result
  expect(writeRun(pausedRun.log)).not.toContain(KEY)
})

test('a run file whose plan contains a credential can still be replayed', async () => {
  const { result, log } = run([createHttpNode({ headers: { note: KEY } })], { simulate: true })
  await result
  expect(replay(writeRun(log).replace('"note"', '"x-api-key"')).status).toBe('done')
})
