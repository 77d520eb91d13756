import { expect, test } from 'vitest'
import { convert, importFile, parsePlan } from '../../src/index.ts'
import { NODE_TYPE_DESCRIPTORS, NODE_TYPES, TYPE_SPECIFIC_FIELDS } from '../../src/plan/node-types/registry.ts'
import { nodeSchema } from '../../src/plan/schema.ts'
import { listProblems, simulatePlan } from '../support/plans.ts'

const CHILDREN = [{ id: 'child', tool: 't' }]
const CASES = [{ name: 'only' }]

/** Returns a valid node of `type`, with the placeholder fields of an imported chart. */
function createMinimalNode(type) {
  const { fields, mermaid } = NODE_TYPE_DESCRIPTORS.find(({ name }) => name === type)
  const chartNode = { name: 'a', callee: 'writer_agent', edgeLabels: [] }
  return { id: 'a', type, ...mermaid?.createFields?.(chartNode), ...(fields.nodes && { nodes: CHILDREN }) }
}

test('type names are unique, and types that use one field name share its definition', () => {
  expect(new Set(NODE_TYPES).size).toBe(NODE_TYPES.length)
  const definitions = new Map(TYPE_SPECIFIC_FIELDS)
  for (const { fields } of NODE_TYPE_DESCRIPTORS)
    for (const [field, definition] of Object.entries(fields)) {
      expect(definitions.get(field), field).toBe(definition)
      expect(nodeSchema.shape[field].unwrap(), field).toBe(definition.schema)
    }
})

test.each(NODE_TYPES)(
  'a minimal %s node is valid, succeeds in a simulation and round-trips through Mermaid',
  async (type) => {
    const plan = { nodes: [createMinimalNode(type)] }
    expect(listProblems(plan)).toEqual([])
    expect((await simulatePlan(plan)).nodes.a.status).toBe('done')
    const [imported] = await importFile(await convert(plan, 'mermaid'))
    expect(imported.plan.nodes.map((node) => node.type ?? 'tool')).toEqual([type])
  },
)

test.each([
  [{ type: 'branch' }, 'schema', 'cases'],
  [{ type: 'code' }, 'schema', 'params'],
  [{ type: 'aggregate', params: { mode: 'constructor' } }, 'schema', 'params'],
  [{ type: 'approval', retry: {} }, 'no_effect', 'retry'],
  [{ tool: 't', cases: CASES }, 'no_effect', 'cases'],
  [{ tool: 't', nodes: CHILDREN }, 'schema', 'nodes'],
])('%j is reported as %s at its field %s', (fields, code, field) => {
  expect(listProblems({ nodes: [{ id: 'a', ...fields }] })).toMatchObject([{ code, path: ['nodes', 0, field] }])
})

test.each([
  [{ agentName: 'writer_agent', cases: CASES }, 'sub_agent'],
  [{ nodes: CHILDREN, cases: CASES }, 'group'],
  [{ cases: [{ Name: 'only' }] }, 'branch'],
  [{}, 'think'],
])('the type of %j is inferred as %s', (fields, type) => {
  expect(parsePlan({ nodes: [{ id: 'a', ...fields }] }).nodes[0].type).toBe(type)
})
