import { runInNewContext } from 'node:vm'
import { describe, expect, test } from 'vitest'
import { run } from '../../src/index.ts'

describe.each([
  ['a tool', (source) => ({ tool: 'evaluate', params: { source } })],
  ['a script', (source) => ({ type: 'code', params: { source } })],
])('the output of %s', (_, createFields) => {
  async function produceOutput(expression) {
    const plan = [{ id: 'a', ...createFields(`({ field: ${expression} })`) }]
    return (await run(plan, { tools: { evaluate: ({ source }) => runInNewContext(source) } }).result).nodes.a
  }

  test.each([
    [
      'new (class Money { #cents = 5; get cents() { return this.#cents } })()',
      'an instance of Money with no enumerable',
    ],
    ['Object.create({ inherited: 1 })', 'no enumerable fields'],
    ['Object.defineProperty({}, "hidden", { get: () => 1 })', 'no enumerable fields'],
    ['new Date("nonsense")', 'an invalid date'],
    ['({ toJSON: () => null, valueOf: () => NaN })', 'an invalid date'],
    ['new Error("mine")', 'of type Error'],
    ['Promise.resolve(1)', 'of type Promise'],
    ['/a/', 'of type RegExp'],
    ['new Number(NaN)', 'of type Number'],
    ['new Uint8Array(2)', 'of type Uint8Array'],
    ['new ArrayBuffer(2)', 'of type ArrayBuffer'],
    ['new Set([1])', 'of type Set'],
    ['(function* () {})()', 'of type Generator'],
    ['1n', 'a bigint'],
    ['Symbol()', 'a symbol'],
    ['() => 1', 'a function'],
    ['-Infinity', '-Infinity'],
  ])('fails for %s', async (expression, expected) => {
    const { status, attempts, error } = await produceOutput(expression)
    expect([status, attempts]).toEqual(['failed', 1])
    expect(error).toMatch(/field.*which is not JSON/)
    expect(error).toContain(expected)
  })

  test.each([
    ['new Date(0)', '1970-01-01T00:00:00.000Z'],
    ['new (class { x = 1 })()', { x: 1 }],
    ['new (class { #x = 1; toJSON() { return this.#x } })()', 1],
    ['({ get x() { return 1 } })', { x: 1 }],
    ['({ toJSON: () => null })', null],
    ['Object.create(null)', {}],
    ['[{}, null, undefined]', [{}, null, null]],
  ])('is JSON for %s', async (expression, field) => {
    expect((await produceOutput(expression)).output).toEqual({ field })
  })
})
