import { expect, test } from 'vitest'
import { run } from '../../src/index.ts'
import { createList, listProblems } from '../support/plans.ts'

const SLOW_TEST_OPTIONS = { timeout: 180_000 }
const NODE_LIMIT_MESSAGE = 'at most 200,000 nodes'

const nestValue = (depth, wrap, innermost) =>
  createList(depth, () => wrap).reduce((inner, wrapValue) => wrapValue(inner), innermost)

test('a tool that adds nodes indefinitely fails at the node limit', SLOW_TEST_OPTIONS, async () => {
  const t = ({ step }, { addNodes }) =>
    addNodes([
      { id: `n${step + 1}`, tool: 't', params: { step: step + 1 }, before: ['answer'], depends_on: `n${step}` },
    ])
  const nodes = [
    { id: 'answer', type: 'aggregate', depends_on: ['n1'] },
    { id: 'n1', tool: 't', params: { step: 1 } },
  ]
  const { result, log } = run({ nodes }, { tools: { t } })
  expect((await result).status).toBe('failed')
  expect(log.events.slice(-3)).toMatchObject([
    { node: 'n199999', reason: 'bad_input', error: expect.stringContaining(NODE_LIMIT_MESSAGE) },
    { node: 'answer', reason: 'run_aborted' },
    { type: 'run_ended' },
  ])
})

test('a for_each that exceeds the node limit fails before it creates a child', async () => {
  const createPlan = { nodes: [{ id: 'a', tool: 't', for_each: '$.input' }] }
  const { nodes } = await run(createPlan, { simulate: true, input: createList(200_000, Number) }).result
  expect(nodes).toEqual({
    a: expect.objectContaining({ status: 'failed', error: expect.stringContaining(NODE_LIMIT_MESSAGE) }),
  })
})

test('a plan that exceeds the node limit is rejected', () => {
  expect(listProblems({ nodes: createList(200_001, (id) => ({ id, tool: 't' })) })).toMatchObject([
    { code: 'too_large' },
  ])
})

test(
  'a chain of 100,000 nodes that fails halfway skips the remaining nodes without recursion',
  SLOW_TEST_OPTIONS,
  async () => {
    let callCount = 0
    const t = () => (++callCount < 50_000 ? callCount : Promise.reject(new Error('boom')))
    const nodes = createList(100_000, (id) => ({ id, tool: 't', depends_on: id ? [id - 1] : [] }))
    const summary = await run({ nodes }, { tools: { t } }).result
    expect(summary.nodes[99_999]).toMatchObject({ reason: 'upstream_failed', cause: '49999' })
  },
)

test('a cycle of 30,000 nodes is reported as one problem with a short message', SLOW_TEST_OPTIONS, () => {
  const problems = listProblems({
    nodes: createList(30_000, (id) => ({ id, tool: 't', depends_on: [(id + 1) % 30_000] })),
  })
  expect(problems.map(({ code, message }) => [code, message.length < 500])).toEqual([['cycle', true]])
})

test('the maximum nesting depth of groups is 20', async () => {
  const createPlan = (depth) => ({
    nodes: [nestValue(depth, (node) => ({ id: 'g', type: 'group', nodes: [node] }), { id: 'a', tool: 't' })],
  })
  expect((await run(createPlan(20), { simulate: true }).result).status).toBe('done')
  expect(listProblems(createPlan(21))).toMatchObject([{ code: 'too_large' }])
})

test.each([
  ['200 deep', () => nestValue(200, (value) => [value], 1), null],
  ['201 deep', () => nestValue(201, (value) => [value], 1), expect.stringContaining('more than 200 levels deep')],
  ['over 32 MB', () => 'x'.repeat(33 * 2 ** 20), expect.stringContaining('larger than 32 MB')],
])('applies the output limits to a value %s', async (_, t, error) => {
  expect((await run({ nodes: [{ id: 'a', tool: 't' }] }, { tools: { t } }).result).nodes.a.error).toEqual(error)
})

test('a condition of 20,000 terms is rejected', () => {
  const condition = createList(20_000, () => '$.input.a').join(' || ')
  expect(listProblems({ nodes: [{ id: 'a', tool: 't', condition }] })).toMatchObject([{ code: 'bad_expression' }])
})

test(
  'a graph that branches indefinitely aborts at the node limit without making its queued calls',
  SLOW_TEST_OPTIONS,
  async () => {
    let callCount = 0
    const t = (_, { addNodes }) =>
      addNodes(createList(1000, (index) => ({ id: `n${callCount}_${index}`, tool: 't' }))) ?? void callCount++
    const { result, log } = run({ nodes: [{ id: 'seed', tool: 't' }] }, { tools: { t } })
    expect((await result).status).toBe('failed')
    expect(callCount).toBeLessThan(250)
    expect(log.events.find(({ aborts }) => aborts).error).toContain(NODE_LIMIT_MESSAGE)
  },
)
