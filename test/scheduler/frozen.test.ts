import { expect, test } from 'vitest'
import { run } from '../../src/index.ts'

test('a tool that mutates a referenced value fails with an error that suggests copying it', async () => {
  const plan = { input: { rows: [2, 1] }, nodes: [{ id: 'a', tool: 'sort', params: { rows: '{{ $.input.rows }}' } }] }
  const { nodes } = await run(plan, { tools: { sort: async ({ rows }) => rows.sort() } }).result
  expect(nodes.a).toMatchObject({
    error: expect.stringContaining('Copy it before changing it'),
    params: { rows: [2, 1] },
  })
})
