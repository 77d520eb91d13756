import { expect, test } from 'vitest'
import { run } from '../../src/index.ts'
import { createList } from '../support/plans.ts'

test("a template's references share one step limit", async () => {
  const plan = [
    { id: 'a', tool: 'text' },
    { id: 'b', tool: 'text', params: { copies: createList(1000, () => '{{ $.a }}') } },
  ]
  const { nodes } = await run(plan, { tools: { text: () => 'x'.repeat(1_000_000) } }).result
  expect(nodes.b).toMatchObject({ reason: 'bad_input', error: expect.stringMatching(/exceeds its limit/) })
})

test.each([
  ['a long name', () => `{{ $.${'x'.repeat(20_000_000)} }}`],
  ['a long string', () => `{{ $['${'x'.repeat(20_000_000)}'] }}`],
  ['many strings', () => `{{ $[${"''".repeat(10_000_000)}] }}`],
  ['unclosed strings', () => '{{$\\"'.repeat(1_000_000)],
])('an added node whose reference has %s fails the node that adds it', async (_, createText) => {
  const addNodeTool = (_params, { addNodes }) => addNodes([{ id: 'b', tool: 'grow', params: { text: createText() } }])
  const { nodes } = await run([{ id: 'a', tool: 'grow' }], { tools: { grow: addNodeTool } }).result
  expect(nodes.a.error).toMatch(/^The added nodes are invalid: .*Cannot read/)
  expect(nodes.a.error.length).toBeLessThan(1000)
})
