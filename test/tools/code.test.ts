import { expect, test } from 'vitest'
import { run } from '../../src/index.ts'

async function evaluateSource(source, params = {}) {
  const plan = [
    { id: 'two', tool: 'two' },
    { id: 'js', type: 'code', depends_on: ['two'], params: { source, ...params } },
  ]
  return (await run(plan, { tools: { two: () => 2 } }).result).nodes.js
}

test.each([
  ['upstream.two * 3', 6],
  ['{ total: upstream.two }', { total: 2 }],
  ['{ a: 1, b: 2 };', { a: 1, b: 2 }],
  ['const n = 4; n + 1 // five', 5],
  ['if (upstream.two) return "yes"\nreturn "no"', 'yes'],
  ['let nothing', null],
  ["upstream['two'] + upstream?.two", 4],
  ['const name = "two"; upstream[name]', 2],
  ['const { two } = upstream; two', 2],
  ['upstream.hasOwnProperty("two")', true],
  ['upstream', { two: 2 }],
])('%j returns %j', async (source, output) => {
  expect(await evaluateSource(source)).toMatchObject({ status: 'done', output })
})

test('passes strings in other params unchanged, without evaluating them', async () => {
  const text = '"); throw 1; ("\u2028\0天气🏯'
  expect((await evaluateSource('params.text', { text })).output).toBe(text)
})

test('exposes no network, file system or process globals', async () => {
  const names = ['fetch', 'XMLHttpRequest', 'require', 'process', 'std', 'os', 'setTimeout']
  expect((await evaluateSource('params.names.filter((name) => name in globalThis)', { names })).output).toEqual([])
})

test('does not share globals between scripts', async () => {
  await evaluateSource('globalThis.left = 1')
  expect((await evaluateSource('typeof left')).output).toBe('undefined')
})

test.each([
  ['for (;;) try { for (;;) {} } catch {}', /limit of 2 s/],
  ['const all = []; for (;;) all.push(new ArrayBuffer(2 ** 23))', /limit of 128 MB/],
  ['const down = (n) => down(n + 1) + 1; down(0)', /stack/],
  ['JSON.parse("[".repeat(1e6))', /stack/],
  ['const a = 1\nthrow new Error("mine")', /mine \(line 2\)/],
  ['throw "plain"', /plain/],
  ['globalThis["up" + "stream"].two', /Read this dependency as upstream\["two"\]/],
  ['const = 1', /SyntaxError/],
  ['({ n: 0 / 0 })', /"n" is NaN/],
  ['/^(a+)+$/.test("a".repeat(99) + "!")', /limit of 2 s/],
])('%j fails without a retry with %s, and the next script succeeds', async (source, message) => {
  expect(await evaluateSource(source)).toMatchObject({
    status: 'failed',
    attempts: 1,
    error: expect.stringMatching(message),
  })
  expect((await evaluateSource('1 + 1')).output).toBe(2)
})
