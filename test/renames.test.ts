import { expect, test } from 'vitest'
import { findDraftNode } from '../src/app/editing/draft.ts'
import { renameCase, renameNode, setRaceGroup } from '../src/app/editing/edits.ts'
import { createRenameUpdater } from '../src/app/editing/moved-ids.ts'
import { insertFragment, wrapInGroup } from '../src/app/editing/restructure.ts'
import { run } from '../src/index.ts'
import { checkPlan } from '../src/plan/check.ts'

const createScript = (id, source, fields = {}) => ({ id, type: 'code', params: { source }, ...fields })
const getOutput = async (plan) => (await run(plan).result).output

const SUM_PLAN = {
  nodes: [
    createScript('a', '2'),
    createScript(
      'sum',
      `const { a } = upstream, { a: b = 0 } = upstream // upstream.a
       return [a + b + upstream.a + upstream?.a + upstream["a"], 'upstream.a']`,
      { depends_on: ['a'] },
    ),
  ],
  output: '{{ $.sum }}',
}

test.each([
  ['a rename', renameNode(SUM_PLAN, 'a', 'first')],
  ['a rename to an id that is no identifier', renameNode(SUM_PLAN, 'a', '1st-node')],
  ['grouping', wrapInGroup(SUM_PLAN, ['a'], 'my-group')[0]],
  [
    'copying',
    { ...insertFragment(SUM_PLAN, { nodes: SUM_PLAN.nodes, layout: {} }, { x: 0, y: 0 })[0], output: '{{ $.sum_2 }}' },
  ],
])('a script returns the same result after %s', async (_, plan) => {
  expect(checkPlan(plan).problems).toEqual([])
  expect(await getOutput(plan)).toEqual([10, 'upstream.a'])
  expect(JSON.stringify(plan)).toContain('// upstream.a')
})

const NESTED_PLAN = {
  nodes: [
    {
      id: 'loop',
      type: 'group',
      repeat: { max: 5, until: '$.loop.count >= 3' },
      nodes: [{ id: 'count', type: 'code', params: { source: 'params.last + 1', last: '{{ $.previous.count }}' } }],
    },
    { id: 'each', type: 'group', for_each: [1, 2], nodes: [createScript('count', '7')] },
    createScript('fast', '({ count: 9 })', { race_group: 'race' }),
    { id: 'all', type: 'aggregate', depends_on: ['loop', 'race'] },
    createScript('total', 'upstream.all.loop.count + upstream.each[1].count', { depends_on: ['all', 'each'] }),
  ],
  output: [
    "{{ $.all['loop'].count }}",
    '{{ $.each[*].count }}',
    '{{ $.all.race.count }}',
    '{{ $.total }}',
    '{{ $.meta.loop.status }}',
  ],
}

test.each([
  ['loop/count', renameNode(NESTED_PLAN, 'loop/count', 'renamed')],
  ['each/count', renameNode(NESTED_PLAN, 'each/count', 'renamed')],
  ['loop', renameNode(NESTED_PLAN, 'loop', 'renamed')],
  ['race', setRaceGroup(NESTED_PLAN, 'fast', 'renamed')],
])('renaming %s rewrites references through groups, loops and aggregates', async (_, plan) => {
  expect(JSON.stringify(plan.output)).toContain('renamed')
  expect(await getOutput(plan)).toEqual([3, [7, 7], 9, 10, 'done'])
})

test('renameNode updates simulate.add_nodes and the layout', () => {
  const createPlan = (id) => ({
    nodes: [
      { id, tool: 't' },
      { id: 'b', tool: 't', simulate: { add_nodes: [{ id: 'c', tool: 't', depends_on: [id], condition: `$.${id}` }] } },
    ],
    layout: { [id]: { x: 1, y: 2 } },
  })
  expect(renameNode(createPlan('a'), 'a', 'z')).toEqual(createPlan('z'))
})

const createBranchPlan = (name, singleQuoted, doubleQuoted) => ({
  nodes: [
    { id: 'pick', type: 'branch', cases: [{ name, when: "$.input.size == 'long'" }, { name: 'short' }] },
    { id: 'other', type: 'branch', cases: [{ name: 'long' }] },
    { id: 'a', tool: 't', condition: `$.pick == ${singleQuoted} && $.other == 'long' || ${doubleQuoted}!=$['pick']` },
    createScript(
      'b',
      `if (upstream.pick === ${singleQuoted}) 'long'; switch (upstream.pick) { case ${doubleQuoted}: 'long' }`,
    ),
  ],
})

test('renaming a case rewrites the comparisons with its branch, and no other string', () => {
  expect(renameCase(createBranchPlan('long', "'long'", '"long"'), 'pick', 0, "it's long")).toEqual(
    createBranchPlan("it's long", String.raw`'it\'s long'`, `"it's long"`),
  )
})

test('a rename updates breakpoint conditions and pinned branch outputs', () => {
  const before = createBranchPlan('long', "'long'", '"long"')
  const after = renameNode(renameCase(before, 'pick', 0, 'large'), 'pick', 'size')
  const { updateCondition, updateOutput } = createRenameUpdater(before, after)
  expect(findDraftNode(after, 'size')).toBeDefined()
  expect(updateCondition('a', "$.pick == 'long' && $.meta.pick.status == 'long'")).toBe(
    "$.size == 'large' && $.meta.size.status == 'long'",
  )
  expect([updateOutput('pick', 'long'), updateOutput('other', 'long')]).toEqual(['large', 'long'])
})
