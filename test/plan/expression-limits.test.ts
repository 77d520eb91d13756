import { readFileSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { replay, run, writeRun } from '../../src/index.ts'
import pathTools from '../cases/path-tools.mjs'
import { createDeepValue } from '../property/random-expression.ts'
import { createList, listProblems, simulatePlan } from '../support/plans.ts'

const readCase = (name) => readFileSync(new URL(`../cases/${name}`, import.meta.url), 'utf8')

/**
 * Returns the summary of a node with `fields` that reads `value` as `$.a`. Asserts that an independent node succeeds.
 */
async function runReader(value, fields) {
  const plan = [
    { id: 'a', tool: 'produce' },
    { id: 'reader', tool: 'echo', ...fields },
    { id: 'other', tool: 'echo', depends_on: ['a'] },
  ]
  const { nodes } = await run(plan, { tools: { produce: () => value, echo: ({ v }) => v } }).result
  expect([nodes.a.status, nodes.other.status]).toEqual(['done', 'done'])
  return nodes.reader
}

const readWithPath = (value, path) => runReader(value, { params: { v: `{{ ${path} }}` } })

test.each([
  ['wide-path.yaml', 150_000],
  ['deep-path.yaml', 60],
  ['deep-path.yaml', 200],
])('%s with n = %i returns the list, and its run file replays', async (name, n) => {
  vi.spyOn(console, 'log').mockImplementation(() => {})
  const { result, log } = run(readCase(name), { input: { n }, tools: { ...pathTools, wait: () => 1 } })
  expect(await result).toMatchObject({ status: 'done', output: { b: n, other: 1 } })
  expect(replay(writeRun(log)).nodes.b.params.v).toHaveLength(n)
})

test('a subquery from the root is evaluated once for all the items of a filter', async () => {
  const rows = createList(20_000, (id) => ({ id }))
  const { output } = await readWithPath(rows, '$.a[?@.id == count($.a[?@.id < 7 && $.a[*].id])].id')
  expect(output).toEqual([7])
})

test('filters follow RFC 9535 for code points and for arguments that are not text', async () => {
  expect((await readWithPath(['🏯', 'ab'], '$.a[?length(@) == 1]')).output).toEqual(['🏯'])
  expect((await readWithPath([null, 'null', 1], "$.a[?match(@, 'null|1')]")).output).toEqual(['null'])
})

describe('an evaluation that exceeds the step limit fails its node with a deterministic message', () => {
  const deepValue = createDeepValue(200)
  const createLargeList = () => createList(20_000, (index) => index)

  test.each([
    ['descents', deepValue, `$.a${'..*'.repeat(6)}`],
    ['descents that select nothing', deepValue, `$.a${'..*'.repeat(6)}.absent`],
    ['unions', deepValue, `$.a${"['reply','reply']".repeat(60)}`],
    ['nested filters', deepValue, `$.a${'..[?@'.repeat(7)}..absent${']'.repeat(7)}`],
    ['deep equality', { x: createLargeList(), y: createLargeList() }, '$.a.x[?$.a.x == $.a.y]'],
    ['length of a long string', { x: createLargeList(), y: 'y'.repeat(100_000) }, '$.a.x[?length($.a.y) == 1]'],
    ['search in a long string', { x: createLargeList(), y: 'y'.repeat(100_000) }, "$.a.x[?search($.a.y, 'z')]"],
    ['a pattern for each item', createList(2000, (index) => `${index}[a-z]{900}`), "$.a[?match('x', @)]"],
    ['one large value many times', ['x'.repeat(1_000_000)], `$.a[${createList(1000, () => 0)}]`],
  ])('%s', async (_, value, path) => {
    const { status, reason, error } = await readWithPath(value, path)
    expect([status, reason]).toEqual(['failed', 'bad_input'])
    expect(error).toMatch(/^In \$\.a.*exceeds its limit of [\d,]+ steps/)
    expect((await readWithPath(value, path)).error).toBe(error)
  })

  test('in a condition', async () => {
    const { error } = await runReader(deepValue, { condition: `count($.a${'..*'.repeat(6)}) > 1` })
    expect(error).toMatch(/exceeds its limit/)
  })
})

test.each([
  ['parentheses', `${'('.repeat(20_000)}$.input${')'.repeat(20_000)}`, /nest more than 50 deep/],
  ['filters', `$.input${'[?@'.repeat(5000)}${']'.repeat(5000)}`, /nest more than 50 deep/],
  ['negations', `${'!'.repeat(20_000)}$.input`, /more than 1000 operators/],
  ['alternatives', createList(5000, () => '$.input').join(' || '), /more than 1000 operators/],
  ['text', `$.input == '${'x'.repeat(200_000)}'`, /longer than 100000 characters/],
])('too many %s in a condition are a problem with a short message', (_, condition, expected) => {
  const [problem] = listProblems([{ id: 'a', tool: 't', condition }])
  expect(problem).toMatchObject({ code: 'bad_expression', message: expect.stringMatching(expected) })
  expect(problem.message.length).toBeLessThan(1000)
})

test('a condition at the operator limit is evaluated', async () => {
  const condition = createList(500, (index) => `$.a == ${index}`).join(' || ')
  expect((await runReader(499, { condition })).status).toBe('done')
})

test.each([`$.a${'[999]'.repeat(5)}`, `$.a${'[*]'.repeat(24)}`])('the mock output for %s is bounded', async (path) => {
  const { status, nodes } = await simulatePlan([
    { id: 'a', tool: 't' },
    { id: 'b', tool: 't', params: { v: `{{ ${path} }}` } },
  ])
  expect(status).toBe('done')
  expect(JSON.stringify(nodes.a.output).length).toBeLessThan(2_000_000)
})
