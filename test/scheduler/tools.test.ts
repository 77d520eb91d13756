import { expect, test, vi } from 'vitest'
import { defineTool, run, ToolError } from '../../src/index.ts'
import { createHangingTool, type SpyFunction } from '../support/plans.ts'

const RETRY = { max_attempts: 3, base_delay: 0 }

async function runToolNode(t, fields = {}, tools = {}) {
  return (await run({ nodes: [{ id: 'a', tool: 't', ...fields }] }, { tools: { t, ...tools } }).result).nodes.a
}

test.each(['timeout', 'attempt_timeout'])('%s aborts the call', async (field) => {
  const { tool, signals } = createHangingTool()
  expect(await runToolNode(tool, { [field]: '5ms' })).toMatchObject({ status: 'failed', reason: 'timeout' })
  expect(signals).toMatchObject([{ aborted: true }])
})

test('a race loser is aborted, even through a wrapper that spreads its context', async () => {
  const { tool, signals } = createHangingTool()
  const tools = { slow: (params, context) => tool(params, { ...context }), quick: () => 'won' }
  const nodes = ['slow', 'quick'].map((id) => ({ id, tool: id, race_group: 'race' }))
  expect((await run({ nodes }, { tools }).result).output).toBe('won')
  expect(signals).toMatchObject([{ aborted: true }])
})

test('the late result of a timed-out attempt is ignored', async () => {
  let resolveFirstAttempt
  const t = (_, { attempt }) =>
    attempt === 1 ? new Promise((resolve) => (resolveFirstAttempt = resolve)) : (resolveFirstAttempt('stale'), 'fresh')
  expect(await runToolNode(t, { attempt_timeout: '200ms', retry: RETRY })).toMatchObject({
    output: 'fresh',
    attempts: 2,
  })
})

test('attempts share an idempotency key; a fallback and another run get different keys', async () => {
  const keys = []
  const t = (_, { idempotencyKey }) => (keys.push(idempotencyKey), Promise.reject(new Error('no')))
  await runToolNode(t, { retry: RETRY, fallback: { tool: 't' } })
  await runToolNode(t)
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 0, 3, 4])
})

test.each([
  [undefined, 1],
  [true, 3],
])('with idempotent: %s, a tool gets %i attempts', async (idempotent, attempts) => {
  const t = defineTool({ idempotent, run: () => Promise.reject(new ToolError('no')) })
  expect((await runToolNode(t)).attempts).toBe(attempts)
})

test.each([
  [400, 1],
  [401, 1],
  [429, 3],
  [503, 3],
])('a call that fails with status %i is attempted %i times', async (status, attempts) => {
  const t = () => Promise.reject(Object.assign(new Error('no'), { status }))
  expect((await runToolNode(t, { retry: RETRY })).attempts).toBe(attempts)
})

test('params that violate the schema fail the node without a call or a retry', async () => {
  const t = defineTool({ params: { type: 'object', required: ['city'] }, run: vi.fn<SpyFunction>() })
  expect(await runToolNode(t, { retry: RETRY })).toMatchObject({ attempts: 1, error: expect.stringContaining('city') })
  expect(t.run).not.toHaveBeenCalled()
})

const NUMBER = { type: 'number', exclusiveMinimum: 0 }

test.each([
  ['http://json-schema.org/draft-04/schema#', { type: 'number', minimum: 0, exclusiveMinimum: true }],
  ['http://json-schema.org/draft-06/schema#', NUMBER],
  ['http://json-schema.org/draft-07/schema#', NUMBER],
  ['https://json-schema.org/draft/2019-09/schema', NUMBER],
  ['http://json-schema.org/schema#', NUMBER],
  ['https://json-schema.org/draft/2020-12/schema', { $schema: 'http://json-schema.org/draft-07/schema#', ...NUMBER }],
])('a schema that declares %s validates params', async ($schema, n) => {
  const t = defineTool({ params: { $schema, properties: { n } }, run: () => 'ran' })
  expect((await runToolNode(t, { params: { n: 0.5 } })).output).toBe('ran')
  expect((await runToolNode(t, { params: { n: 0 } })).error).toContain('do not match the tool schema. $.n')
})

const DRAFT_7 = 'http://json-schema.org/draft-07/schema#'

test.each([
  [undefined, { items: [NUMBER], additionalItems: false }],
  [undefined, { prefixItems: [NUMBER], items: false }],
  [DRAFT_7, { items: [NUMBER], additionalItems: false }],
  [DRAFT_7, { prefixItems: [NUMBER], items: false }],
])('a schema that declares %s validates the tuple %j', async ($schema, pair) => {
  const t = defineTool({ params: { $schema, properties: { pair } }, run: () => 'ran' })
  expect((await runToolNode(t, { params: { pair: [1] } })).output).toBe('ran')
  for (const invalidPair of [[0], [1, 1]])
    expect((await runToolNode(t, { params: { pair: invalidPair } })).error).toContain('$.pair')
})

test('a 2019-09 schema resolves recursive references', async () => {
  const $schema = 'https://json-schema.org/draft/2019-09/schema'
  const t = defineTool({
    params: { $schema, properties: { n: NUMBER, next: { $recursiveRef: '#' } } },
    run: () => 'ran',
  })
  expect((await runToolNode(t, { params: { next: { n: 1 } } })).output).toBe('ran')
  expect((await runToolNode(t, { params: { next: { n: 0 } } })).error).toContain('$.next.n')
})

test('a tool cannot mutate the values of a later attempt, another node or the log', async () => {
  const sourceOutput = { rows: [1] }
  const receivedParams = []
  const mutateParams = (params, { attempt, upstream }) => {
    receivedParams.push(structuredClone(params))
    sourceOutput.rows.push(2)
    params.own.push(2)
    for (const rows of [params.rows, upstream.a.rows]) Reflect.set(rows, 0, 'changed')
    if (attempt === 1) throw new Error('again')
  }
  const nodes = [
    { id: 'a', tool: 'source' },
    { id: 'b', tool: 'mutateParams', retry: RETRY, params: { rows: '{{ $.a.rows }}', own: [1] } },
  ]
  const summary = await run({ nodes }, { tools: { source: () => sourceOutput, mutateParams } }).result
  expect([...receivedParams, summary.nodes.b.params]).toEqual(Array(3).fill({ rows: [1], own: [1] }))
  expect(summary.nodes.a.output).toEqual({ rows: [1] })
})

const circular = {}
circular.self = circular

test.each([
  ['text', 'plain text', 'plain text'],
  ['undefined', undefined, 'undefined'],
  ['null', null, 'null'],
  ['a symbol', Symbol('odd'), 'Symbol(odd)'],
  ['an object', { code: 7 }, '{"code":7}'],
  ['a circular object', circular, 'cannot be serialized'],
  ['an error with a cause', new Error('fetch failed', { cause: new Error('refused') }), 'fetch failed: refused'],
])('throwing %s fails the node with a message', async (_, thrown, message) => {
  const t = () => {
    throw thrown
  }
  expect(await runToolNode(t)).toMatchObject({ status: 'failed', error: expect.stringContaining(message) })
})

test.each([
  ['$.n is a bigint', { n: 1n }],
  ['$[1] is NaN', [1, NaN]],
  ['$.f is a function', { f() {} }],
  ['of type Map', new Map()],
  ['a circular reference', circular],
])('a non-JSON output fails without a retry, with an error that contains "%s"', async (message, output) => {
  const node = await runToolNode(() => output, { retry: RETRY })
  expect(node).toMatchObject({ status: 'failed', attempts: 1, error: expect.stringContaining(message) })
})

test('an output is normalized as by JSON.stringify', async () => {
  class Money {
    cents = 150
    toJSON = () => '1.50'
  }
  const output = { when: new Date(0), price: new Money(), absent: undefined }
  expect((await runToolNode(() => output)).output).toEqual(JSON.parse(JSON.stringify(output)))
})

test('an unknown tool fails a real run before any call', () => {
  const t = vi.fn<SpyFunction>()
  const nodes = [
    { id: 'a', tool: 'search' },
    { id: 'b', tool: 'serch' },
  ]
  expect(() => run({ nodes }, { tools: { search: t } })).toThrow('Did you mean "search"?')
  expect(t).not.toHaveBeenCalled()
})
