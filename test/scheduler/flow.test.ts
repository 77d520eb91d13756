import { expect, test } from 'vitest'
import { run } from '../../src/index.ts'
import { createFailingSimulation, listProblems, simulatePlan, createSimulatedNode } from '../support/plans.ts'

const createBranchingPlan = (join, output = 'a') => ({
  input: { left: true },
  nodes: [
    createSimulatedNode('a', 10, { condition: '$.input.left' }, output),
    createSimulatedNode('b', 10, { condition: '!$.input.left' }),
    { id: 'c', type: 'aggregate', depends_on: ['b', 'a'], params: { mode: 'first' } },
    createSimulatedNode('joined', 10, { depends_on: ['a', 'b'], join }),
    createSimulatedNode('d', 10, { depends_on: ['joined'], params: { got: '{{ $.c }}' } }),
  ],
})

test('a join after exclusive branches and its dependent each run once', async () => {
  const { nodes } = await simulatePlan(createBranchingPlan('any'))
  expect(nodes).toMatchObject({ b: { status: 'skipped' }, joined: { attempts: 1 }, d: { attempts: 1, status: 'done' } })
})

test('without join, validation warns about the node that will be skipped', async () => {
  expect(listProblems(createBranchingPlan())).toMatchObject([
    { code: 'conditional_join', node: 'joined', severity: 'warning' },
  ])
  expect((await simulatePlan(createBranchingPlan())).nodes.joined.reason).toBe('branch_not_taken')
})

test.each([0, false, '', {}])('a join receives the selected value %j unchanged', async (value) => {
  expect((await simulatePlan(createBranchingPlan('any', value))).nodes.d.params).toEqual({ got: value })
})

test('a join of a two-node branch and a three-node branch starts once, after the longer branch', async () => {
  const createChain = (...ids) =>
    ids.map((id, index) => createSimulatedNode(id, 100, { depends_on: ids.slice(0, index) }))
  const nodes = [
    ...createChain('a1', 'a2'),
    ...createChain('b1', 'b2', 'b3'),
    createSimulatedNode('join', 1, { depends_on: ['a2', 'b3'] }),
  ]
  expect((await simulatePlan({ nodes })).nodes.join).toMatchObject({ attempts: 1, started_ms: 300 })
})

test.each([
  [true, ['main', 'next']],
  [false, ['main', 'spare', 'next']],
])('a fallback is called only on failure (succeeds: %s)', async (succeeds, expected) => {
  const calls = []
  const createRecordingTool = (name) => () => (
    calls.push(name),
    name === 'main' && !succeeds ? Promise.reject('no') : name
  )
  const nodes = [
    { id: 'a', tool: 'main', fallback: { tool: 'spare' } },
    { id: 'b', tool: 'next', depends_on: ['a'] },
  ]
  const tools = {
    main: createRecordingTool('main'),
    spare: createRecordingTool('spare'),
    next: createRecordingTool('next'),
  }
  expect((await run({ nodes }, { tools }).result).nodes.a).toMatchObject({ status: 'done', output: expected.at(-2) })
  expect(calls).toEqual(expected)
})

test('an abort cancels a node that would be skipped at the same timestamp', async () => {
  const nodes = [
    createSimulatedNode('first', 10),
    createSimulatedNode('vital', 10, { condition: '$.first.typo == 1', on_failure: 'abort' }),
    createSimulatedNode('last', 10, { depends_on: ['vital'], soft_depends_on: ['first'] }),
  ]
  expect((await simulatePlan({ nodes })).nodes.last.reason).toBe('run_aborted')
})

test('a group is cancelled when its last child aborts the run', async () => {
  const children = [
    createSimulatedNode('first', 10),
    createSimulatedNode('vital', 10, { condition: '$.first.typo == 1', on_failure: 'abort' }),
  ]
  expect((await simulatePlan({ nodes: [{ id: 'g', type: 'group', nodes: children }] })).nodes.g.reason).toBe(
    'run_aborted',
  )
})

test("a child's soft dependency outside its group remains soft when the child references it", async () => {
  const child = createSimulatedNode('child', 10, { soft_depends_on: ['extra'], params: { got: '{{ $.extra }}' } })
  const nodes = [
    createSimulatedNode('extra', 10, { simulate: createFailingSimulation() }),
    { id: 'g', type: 'group', nodes: [child] },
  ]
  expect((await simulatePlan({ nodes })).nodes['g/child']).toMatchObject({ status: 'done', params: { got: null } })
})

test('an approval whose message and fallback both fail has a summary', async () => {
  const fallback = { tool: 't', simulate: createFailingSimulation() }
  const nodes = [{ id: 'ok', type: 'approval', params: { message: '{{ $.input.typo }}' }, fallback }]
  expect((await simulatePlan({ nodes })).nodes.ok).toMatchObject({
    status: 'failed',
    reason: 'bad_input',
    params: null,
  })
})

test('editing one node does not change the random samples of other nodes', async () => {
  const flakyNode = { id: 'a', tool: 't', retry: { max_attempts: 9 }, simulate: { fail_rate: 0.7 } }
  const baseline = await simulatePlan({ nodes: [flakyNode] }, { seed: 5 })
  expect((await simulatePlan({ nodes: [{ ...flakyNode, id: 'b' }, flakyNode] }, { seed: 5 })).nodes.a).toEqual(
    baseline.nodes.a,
  )
  expect((await simulatePlan({ nodes: [flakyNode] }, { seed: 6 })).nodes.a).not.toEqual(baseline.nodes.a)
})
