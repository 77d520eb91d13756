import { expect, test } from 'vitest'
import { listNodeKinds } from '../../src/app/ui/node-kinds.ts'
import { createInitialFields, PAGE_NODE_TYPES } from '../../src/app/ui/node-types/registry.ts'
import { NODE_TYPES } from '../../src/plan/node-types/registry.ts'
import { listProblems } from '../support/plans.ts'
import { openEditor } from './support/editor.tsx'

test('each node type has exactly one page definition', () => {
  expect(PAGE_NODE_TYPES.map(({ type }) => type).toSorted()).toEqual(NODE_TYPES.toSorted())
})

test.each(NODE_TYPES)('the initial fields of a %s node are valid', (type) => {
  expect(listProblems({ nodes: [{ id: 'a', ...createInitialFields(type) }] })).toEqual([])
})

test('the palette orders presets among the node types', () => {
  const baseIds = ['request', 'think', 'tool', 'code', 'branch', 'aggregate', 'approval', 'each', 'group']
  expect(
    listNodeKinds()
      .map(({ baseId }) => baseId)
      .filter((baseId) => baseIds.includes(baseId)),
  ).toEqual(baseIds)
})

test('selecting a type shows its form, whose controls edit the node', async () => {
  const app = await openEditor()
  await app.openPlan({ nodes: [{ id: 'a', tool: 'my_tool' }] })
  await app.selectNode('a')
  await app.getField('Type').selectOption('aggregate')
  await app.getField('Aggregation').selectOption('The objects merged')
  expect(await app.downloadNodes()).toEqual([{ id: 'a', type: 'aggregate', params: { mode: 'merge' } }])
  await app.getField('Type').selectOption('think')
  await app.getField('System message').fill('Be brief.')
  expect(await app.downloadNodes()).toEqual([{ id: 'a', type: 'think', params: { prompt: '', system: 'Be brief.' } }])
})
