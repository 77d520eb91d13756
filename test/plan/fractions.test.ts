import { expect, test } from 'vitest'
import { parsePlan } from '../../src/index.ts'
import { simulatePlan } from '../support/plans.ts'

test.each([
  ['$.input.score >= 0.7', 'done'],
  ['$.input.score>0.705', 'skipped'],
  ['0.0 < $.input.score && (0.7e0 == $.input.score)', 'done'],
  ['$.input.score > -0.5 && $.input.score < 10.5', 'done'],
  ["$.input.label == 'at 0.7'", 'done'],
  ['$.input.rows[?@ > 0.25]', 'done'],
])('parses the decimal literal in %s exactly', async (condition, status) => {
  const { nodes } = await simulatePlan({
    input: { score: 0.7, label: 'at 0.7', rows: [0.2, 0.3] },
    nodes: [{ id: 'a', tool: 't', condition }],
  })
  expect(nodes.a.status).toBe(status)
})

test('parses flow-style YAML after a comment as YAML, not as a model reply', () => {
  expect(
    parsePlan('# top\n{ nodes: [\n  { id: a, tool: get }, # note\n  { id: b, tool: get } ] }\n').nodes,
  ).toHaveLength(2)
})
