import { expect, test } from 'vitest'
import { run } from '../../src/index.ts'

const cyclicError = new Error('outer')
cyclicError.cause = cyclicError

test.each([
  [new AggregateError([new Error('a is down'), 'b is down'], 'No mirror'), 'No mirror: a is down; b is down'],
  [new AggregateError([new Error('a is down'), new Error('b is down')]), 'a is down; b is down'],
  [new Error('fetch failed', { cause: new AggregateError([new Error('ECONNREFUSED')]) }), 'fetch failed: ECONNREFUSED'],
  [new Error('a', { cause: new Error('b', { cause: new Error('c') }) }), 'a: b: c'],
  [
    new AggregateError(Array.from({ length: 12 }, (_, index) => `e${index}`)),
    'e0; e1; e2; e3; e4; e5; e6; e7; e8; e9; and 2 more',
  ],
  [cyclicError, 'outer'],
])("a node's error includes the causes of the error that its tool threw: %#", async (error, expected) => {
  const { nodes } = await run([{ id: 'a', tool: 'fail' }], { tools: { fail: () => Promise.reject(error) } }).result
  expect(nodes.a.error).toBe(expected)
})
