import { expect, test } from 'vitest'
import { listProblems } from '../support/plans.ts'

const createCall = (id, fields) => ({ id, tool: 't', ...fields })
const createThinkNode = (schema) => ({ id: 'a', type: 'think', params: { prompt: 'hi', schema } })
const createReaderNode = (path) => createCall('b', { params: { value: `{{ ${path} }}` } })
const BRANCH_NODES = [
  { id: 'route', type: 'branch', cases: [{ name: 'hot', when: '$.input.hot' }, { name: 'cold' }] },
  createCall('hot', { condition: "$.route == 'hot'" }),
  createCall('cold', { condition: "$.route == 'cold'" }),
]

test('reports all problems in one pass, each with its line and node', () => {
  const text = `nodes:
  - { id: a, tool: t, timeout: 5 }
  - { id: b, tool: t, depend_on: [a] }
  - { id: c, tool: t, depends_on: [d] }
  - { id: d, tool: t, depends_on: [c, nowhere] }
  - { id: a, tool: t, condition: "$.b = 1" }`
  expect(listProblems(text).map(({ line, node, code }) => `${line} ${node} ${code}`)).toEqual([
    '2 a schema',
    '3 b schema',
    '4 c cycle',
    '5 d unknown_dependency',
    '6 a bad_expression',
    '6 a duplicate_id',
  ])
})

test.each([
  ['schema', '5s or 5ms', [createCall('a', { timeout: 5 })]],
  ['schema', '"depends_on"?', [createCall('a', { depend_on: [] })]],
  ['schema', 'reserved', [createCall('item')]],
  ['schema', 'not both', [createCall('a', { for_each: [], repeat: { max: 1 } })]],
  ['cycle', 'a → a', [createCall('a', { depends_on: ['a'] })]],
  ['unknown_dependency', '"weather"?', [createCall('weather'), createReaderNode('$.wether')]],
  ['unknown_dependency', 'only inside a for_each', [createReaderNode('$.item')]],
  ['bad_expression', 'never closed', [createCall('a', { params: { value: '{{ $.input' } })]],
  ['bad_expression', 'put strings in quotes', [createCall('a', { condition: '$.input.a == hot' })]],
  ['bad_expression', 'params.schema', [createThinkNode(), createReaderNode('$.a.temp')]],
  [
    'bad_expression',
    '"temp"?',
    [createThinkNode({ type: 'object', properties: { temp: {} } }), createReaderNode('$.a.tmp')],
  ],
  ['bad_expression', '"status"?', [createCall('a'), createReaderNode('$.meta.a.state')]],
  ['bad_race', 'takes no fallback', [createCall('a', { race_group: 'g', fallback: { value: 1 } })]],
  ['bad_race', 'named after', [createCall('a'), createCall('b', { race_group: 'a' })]],
  ['never_runs', 'both "hot" and "cold"', [...BRANCH_NODES, createCall('j', { depends_on: ['hot', 'cold'] })]],
  ['never_runs', 'no case "warm"', [...BRANCH_NODES, createCall('j', { condition: "$.route == 'warm'" })]],
  ['conditional_join', 'skips hot', [...BRANCH_NODES, createCall('a'), createCall('j', { depends_on: ['hot', 'a'] })]],
])('reports %s with a message containing %s', (code, text, nodes) => {
  expect(listProblems({ nodes })).toMatchObject([{ code, message: expect.stringContaining(text) }])
})

test.each([
  ['join: any', createCall('j', { depends_on: ['hot', 'cold'], join: 'any' })],
  ['soft edges', createCall('j', { soft_depends_on: ['hot', 'cold'], params: { value: '{{ $.hot }}{{ $.cold }}' } })],
  ['an aggregate', { id: 'j', type: 'aggregate', depends_on: ['hot', 'cold'] }],
  [
    'soft edges from inside a group',
    {
      id: 'g',
      type: 'group',
      nodes: [createCall('j', { soft_depends_on: ['hot', 'cold'], params: { value: '{{ $.hot }}{{ $.cold }}' } })],
    },
  ],
])('two branch cases can be joined with %s', (_, join) => {
  expect(listProblems({ nodes: [...BRANCH_NODES, join] })).toEqual([])
})

test.each([null, 7, [null], { nodes: 7 }, { nodes: [[], 'a', { id: {} }] }, { nodes: [], edges: [null, 1] }])(
  'reports an error for %j without throwing',
  (plan) => {
    expect(listProblems(plan)[0].severity).toBe('error')
  },
)
