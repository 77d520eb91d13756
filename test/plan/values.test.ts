import { expect, test } from 'vitest'
import { run } from '../../src/index.ts'
import { listProblems, simulatePlan } from '../support/plans.ts'

const input = { n: 2, s: 'héllo', nothing: null, no: false, rows: [{ v: 1 }, { v: 5 }], tricky: 'a "b" \\ \n$&' }
const simulateNode = async (fields) =>
  (await simulatePlan({ input, nodes: [{ id: 'a', tool: 't', ...fields }] })).nodes.a

test.each([
  ['{{ $.input.rows[-1].v }}', 5],
  ['{{ $.input.rows[?@.v > $.input.n].v }}', [5]],
  ['{{ $.input.rows[0:1] }}', [{ v: 1 }]],
  ['{{ $.input..v }}', [1, 5]],
  ["{{ $['input']['s'] }}", 'héllo'],
  ['{{ $.input.nothing.deeper }}', null],
  ['{{ $.input.no }}/{{ $.input.nothing }}', 'false/'],
  [{ body: ['{{ $.input.tricky }}', '> {{ $.input.tricky }}'] }, { body: [input.tricky, `> ${input.tricky}`] }],
  ['Like {"a": {"b": 1}} or {{x}}: {{ $.input.n }}', 'Like {"a": {"b": 1}} or {{x}}: 2'],
])('the template %j evaluates to %j', async (value, expected) => {
  expect((await simulateNode({ params: { value } })).params).toEqual({ value: expected })
})

test.each([
  ['$.input.n >= 2 && !($.input.n > 2)', null],
  ['$.input.rows[0] == $.input.rows[1]', 'condition'],
  ['length($.input.s) == 5', null],
  ["match($.input.s, 'h.*o') && search($.input.s, 'll')", null],
  ["match($.input.s, 'll')", 'condition'],
  ['$.input.rows[?@.v > 9]', 'condition'],
  ['$.input.nothing < 1 || $.input.nothing >= 1', 'condition'],
  ['$.input.absent && $.input.absent.n > 1', 'condition'],
  ['$.input.n || $.input.absent > 1', null],
  ['$.input.constructor', 'condition'],
  ['$.input.absent == null', 'bad_input'],
  ['$.input.s < 1', 'bad_input'],
])('the condition %s ends with reason %s, regardless of the fallback', async (condition, reason) => {
  expect((await simulateNode({ condition, fallback: { value: 1 } })).reason).toBe(reason)
})

test('an input object overrides the default input field by field', async () => {
  const plan = { input: { a: 1, b: 1 }, output: '{{ $.input }}', nodes: [] }
  expect((await simulatePlan(plan, { input: { b: 2 } })).output).toEqual({ a: 1, b: 2 })
})

test.each(['{ "input": { "id": 9007199254740993 }, "nodes": [] }', 'input: { id: 9007199254740993 }\nnodes: []'])(
  'rejects an integer outside the safe range: %s',
  (text) => {
    expect(listProblems(text)).toMatchObject([{ message: expect.stringMatching(/quot/i), line: 1 }])
  },
)

test('supports a node and a field named __proto__', async () => {
  const nodes = [
    { id: '__proto__', tool: 'make' },
    { id: 'b', tool: 'echo', params: { got: '{{ $.__proto__.__proto__ }}' } },
  ]
  const tools = { make: () => JSON.parse('{"__proto__": 7}'), echo: (params) => params }
  expect((await run({ nodes }, { tools }).result).output).toEqual({ got: 7 })
})
