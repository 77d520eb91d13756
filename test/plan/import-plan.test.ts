import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { readPlan } from '../../src/formats/plan/plan-file.ts'
import { parsePlan, writePlan } from '../../src/index.ts'
import { summarizeGraph } from '../../src/plan/check.ts'
import { listProblems, simulatePlan } from '../support/plans.ts'

const readSample = (name) => readFileSync(new URL(`../plans/${name}`, import.meta.url), 'utf8')
const getSampleNode = (name, id) => parsePlan(readSample(name)).nodes.find((createPlan) => createPlan.id === id)

test.each([
  ['planner-array.json', 5, 5],
  ['camel-case.json', 5, 6],
  ['input-map.yaml', 4, 3],
  ['keyed-retries.json', 4, 4],
  ['model-reply.txt', 2, 1],
])('%s has %i nodes and %i edges, simulates, and is saved with canonical field names', async (name, nodes, edges) => {
  const plan = parsePlan(readSample(name))
  expect(summarizeGraph(readPlan(readSample(name)).graph)).toMatchObject({ nodes, edges })
  expect((await simulatePlan(plan)).status).toBe('done')
  expect(readPlan(writePlan(plan))).toMatchObject({ plan, changes: [] })
})

test('importing preserves the semantics of the sample plans', () => {
  const planned = parsePlan(readSample('planner-array.json')).nodes
  expect(planned.map((createPlan) => createPlan.race_group !== undefined)).toEqual([true, true, false, false, false])
  expect(planned.slice(2).map(({ type }) => type)).toEqual(Array(3).fill('sub_agent'))
  expect(parsePlan(readSample('camel-case.json')).nodes.map(({ type }) => type)).toEqual(Array(5).fill('think'))
  expect(summarizeGraph(readPlan(readSample('camel-case.json')).graph).levels).toHaveLength(3)
  expect(getSampleNode('input-map.yaml', 'flights').on_failure).toBe('continue')
  expect(getSampleNode('keyed-retries.json', 'fetch')).toMatchObject({
    retry: { max_attempts: 3 },
    attempt_timeout: '30s',
  })
})

test.each([
  [{ args: { text: '', value: null }, condition: '' }, { params: { text: '', value: null } }],
  [{ input_map: { k: '$.input.k', n: 1 } }, { params: { k: '{{ $.input.k }}', n: 1 } }],
  [{ RetryPolicy: { maxRetries: 0, retry_delay_seconds: 1.5 } }, { retry: { max_attempts: 1, base_delay: '1.5s' } }],
  [{ timeout_ms: 250 }, { attempt_timeout: '250ms' }],
  [{ fallback: { mode: 'default', default: 0 } }, { fallback: { value: 0 } }],
  [{ fallback: { mode: 'skip' } }, { on_failure: 'continue' }],
  [{ critical: false }, { on_failure: 'continue' }],
  [{ critical: true }, {}],
  [{ reason: 'why', deps: null }, { name: 'why' }],
])('converts %j to %j, and lists the change', (aliasedFields, expectedFields) => {
  const { plan, changes } = readPlan([{ id: 'a', tool: 't', ...aliasedFields }])
  expect(plan.nodes).toEqual([{ id: 'a', tool: 't', ...expectedFields }])
  expect(changes.length).toBeGreaterThan(1)
})

test('numbered nodes and an edges list become dependencies', () => {
  const tasks = [0, 1, 2].map((id) => ({ node_id: id, tool_name: 't', ...(id === 2 && { deps: 0 }) }))
  expect(parsePlan({ tasks, edges: [{ source: 1, target: 2 }] }).nodes[2].depends_on).toEqual(['0', '1'])
})

test.each([
  ['a second list of dependencies', { nodes: [{ id: 'a', tool: 't', depends_on: [], deps: ['a'] }] }, 'deps'],
  ['two spellings, the first of them 0', { nodes: [{ node_id: 0, nodeId: 1, tool: 't' }] }, 'nodeId'],
  ['an edge to nowhere', { nodes: [{ id: 'a', tool: 't' }], edges: [{ from: 'a', to: 'b' }] }, 'No node is called "b"'],
  ['two timeouts', { nodes: [{ id: 'a', tool: 't', timeout_ms: 1, timeout_seconds: 1 }] }, 'timeout_ms'],
  [
    'a param given twice',
    { nodes: [{ id: 'a', tool: 't', params: { k: 1 }, input_map: { k: '$.input' } }] },
    'input_map',
  ],
])('%s is reported, not dropped', (_, plan, field) => {
  expect(listProblems(plan)).toMatchObject([{ severity: 'error', message: expect.stringContaining(field) }])
})

test('a converted field accepts a numeric string, and reports a non-numeric one', () => {
  const createPlan = (seconds) => [{ id: 'a', tool: 't', timeout_seconds: seconds }]
  expect(readPlan(createPlan('30')).plan.nodes[0].attempt_timeout).toBe('30s')
  expect(readPlan(createPlan('N/A')).problems[0].message).toMatch(/timeout_seconds .* only if it is a number/)
})

test('the error for a condition with a no-break space names the character', () => {
  expect(readPlan([{ id: 'a', tool: 't', condition: '$.input.n >\u00A03' }]).problems[0].message).toContain(
    'no-break space',
  )
})
