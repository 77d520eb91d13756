import { expect, test, vi } from 'vitest'
import { readRun } from '../../src/formats/run-file/run-file.ts'
import { resume, run, writeRun } from '../../src/index.ts'
import {
  createFailingSimulation,
  createList,
  simulatePlan,
  createSimulatedNode,
  type SpyFunction,
} from '../support/plans.ts'

const createAddingStep = (id, added, fields) =>
  createSimulatedNode(id, 10, { simulate: { latency: '10ms', add_nodes: added }, ...fields })

test('a for_each over an empty list makes no call, and its dependent runs', async () => {
  const each = vi.fn<SpyFunction>()
  const nodes = [
    { id: 'a', tool: 'each', for_each: [] },
    { id: 'b', tool: 'next', params: { got: '{{ $.a }}' } },
  ]
  expect((await run({ nodes }, { tools: { each, next: (params) => params } }).result).output).toEqual({ got: [] })
  expect(each).not.toHaveBeenCalled()
})

test('five items that finish in reverse order are returned in input order', async () => {
  const resolvers = []
  const t = ({ item }) =>
    new Promise((resolve) => {
      if (resolvers.unshift(() => resolve(item)) === 5) resolvers.forEach((end, index) => setTimeout(end, index))
    })
  const nodes = [{ id: 'a', tool: 't', for_each: [1, 2, 3, 4, 5], params: { item: '{{ $.item }}' } }]
  expect((await run({ nodes }, { tools: { t } }).result).output).toEqual([1, 2, 3, 4, 5])
})

test('the nodes of a failed attempt are not added', async () => {
  const t = (_, { attempt, addNodes }) => {
    addNodes([{ id: `from${attempt}`, type: 'aggregate' }])
    if (attempt === 1) throw new Error('not yet')
  }
  const { nodes } = await run({ nodes: [{ id: 'a', tool: 't', retry: { base_delay: 0 } }] }, { tools: { t } }).result
  expect(Object.keys(nodes)).toEqual(['a', 'from2'])
})

test('a rejected node addition adds no edge', async () => {
  const nodes = [
    createAddingStep('a', [{ id: 'slow', tool: 't', before: ['b'] }], { on_failure: 'continue' }),
    createSimulatedNode('b', 10, { depends_on: ['a'] }),
    createSimulatedNode('slow', 900),
  ]
  expect((await simulatePlan({ nodes })).nodes).toMatchObject({ a: { reason: 'bad_input' }, b: { started_ms: 10 } })
})

test('an added node cannot shadow a node that its group references', async () => {
  const children = [
    createAddingStep('a', [{ id: 'user', tool: 't' }]),
    createSimulatedNode('b', 10, { params: { to: '{{ $.user }}' } }),
  ]
  const { nodes } = await simulatePlan({
    nodes: [createSimulatedNode('user', 10), { id: 'g', type: 'group', nodes: children }],
  })
  expect(nodes['g/a'].error).toContain('"user" shadows a node')
  expect(nodes['g/b'].params).toEqual({ to: 'user' })
})

test('an invalid simulate.add_nodes fails only its own node', async () => {
  const nodes = [
    { id: 'b', tool: 't' },
    createAddingStep('a', [{ id: 'x', tool: 't', simulate: { output: '{{ $.b' } }]),
  ]
  expect((await simulatePlan({ nodes })).nodes).toMatchObject({ a: { reason: 'bad_input' }, b: { status: 'done' } })
})

const REPLAN_PLAN = {
  goal: 'Report',
  nodes: [
    { id: 'scan', tool: 'echo', params: { found: 1 } },
    { id: 'read', tool: 'broken', depends_on: ['scan'], on_failure: 'replan' },
    { id: 'report', tool: 'echo', depends_on: ['read'] },
  ],
}
const tools = { echo: (params) => params, broken: () => Promise.reject(new Error('no such file')) }

test('the planner receives the goal, the results and the error, and its nodes run', async () => {
  const replan = vi.fn<SpyFunction>(() => [{ id: 'report', toolName: 'echo', args: { found: '{{ $.scan.found }}' } }])
  expect(await run(REPLAN_PLAN, { tools, replan }).result).toMatchObject({ status: 'degraded', output: { found: 1 } })
  expect(replan.mock.calls).toMatchObject([
    [{ goal: 'Report', error: 'no such file', results: { scan: { found: 1 } }, held: [{ id: 'report' }] }, {}],
  ])
})

test.each([
  ['is missing', undefined],
  ['throws', () => Promise.reject(new Error('down'))],
  ['returns an empty list', () => []],
  ['returns a string', () => 'sorry'],
  ['reuses an id', () => [{ id: 'scan', tool: 'echo' }]],
  ['depends on the failed node', () => [{ id: 'x', tool: 'echo', depends_on: ['read'] }]],
])('the descendants are skipped if the planner %s', async (_, replan) => {
  const { status, nodes } = await run(REPLAN_PLAN, { tools, replan }).result
  expect([status, nodes.report.reason, Object.keys(nodes).length]).toEqual(['failed', 'upstream_failed', 3])
})

test.each([
  [
    'a group that times out into its fallback',
    [
      {
        id: 'g',
        type: 'group',
        timeout: '50ms',
        fallback: { value: 'spare' },
        nodes: [createSimulatedNode('a', 900), { id: 'b', type: 'aggregate', soft_depends_on: ['a'] }],
      },
    ],
  ],
  [
    'a group whose timeout aborts the run',
    [{ id: 'g', type: 'group', timeout: '50ms', on_failure: 'abort', nodes: [createSimulatedNode('a', 900)] }],
  ],
  [
    'a run with more failures than max_replans',
    ['20ms', '10ms'].map((latency, index) =>
      createSimulatedNode(`a${index}`, 0, {
        on_failure: 'replan',
        simulate: { ...createFailingSimulation(latency), replan: [createSimulatedNode(`b${index}`, 5)] },
      }),
    ),
  ],
])('%s has the same outcomes when resumed from any log prefix', async (_, nodes) => {
  const { result, log } = run({ settings: { max_replans: 1 }, nodes }, { simulate: true })
  const listOutcomes = ({ nodes: nodesById }) =>
    Object.entries(nodesById).map(([id, { status, reason }]) => [id, status, reason])
  const expected = listOutcomes(await result)
  const lines = writeRun(log).split(/(?<=\n)/)
  for (let lineCount = 1; lineCount < lines.length; lineCount++)
    expect(listOutcomes(await resume(lines.slice(0, lineCount).join('')).result)).toEqual(expected)
})

test(
  'levels stay correct when each node of a long chain inserts a node before its successor',
  { timeout: 180_000 },
  async () => {
    const nodeCount = 20_000
    const nodes = createList(nodeCount, (n) => ({
      id: `n${n}`,
      tool: 't',
      params: { n },
      depends_on: n ? [`n${n - 1}`] : [],
    }))
    const t = ({ n }, { addNodes }) => {
      if (n < nodeCount - 1) addNodes([{ id: `x${n}`, tool: 't', depends_on: [`n${n}`], before: [`n${n + 1}`] }])
    }
    const { result, log } = run({ nodes }, { tools: { t } })
    expect((await result).status).toBe('done')
    const { vertices } = readRun(writeRun(log)).root.graph
    const expected = ({ name }) => 2 * Number(name.slice(1)) + Number(name[0] === 'x')
    expect(vertices.map(({ level }) => level)).toEqual(vertices.map(expected))
  },
)
