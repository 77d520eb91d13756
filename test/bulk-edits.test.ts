import { expect, test } from 'vitest'
import { checkDraft } from '../src/app/state/check-draft.ts'
import { removeNodes } from '../src/app/editing/edits.ts'
import { checkPlan } from '../src/plan/check.ts'

const createToolNode = (id, fields = {}) => ({ id, tool: 't', ...fields })

test('removeNodes removes dependency entries, and redirects references to a race that still has a member', () => {
  const draft = {
    nodes: [
      createToolNode('a', { race_group: 'kept' }),
      createToolNode('b', { race_group: 'kept' }),
      createToolNode('c', { race_group: 'lost' }),
      { id: 'g', type: 'group', nodes: [createToolNode('x'), createToolNode('y', { depends_on: ['x', 'c'] })] },
      createToolNode('end', { depends_on: ['lost', 'g'], params: { from: '{{ $.a.n }}' } }),
    ],
    layout: { a: { x: 0, y: 0 }, b: { x: 0, y: 99 } },
  }
  expect(removeNodes(draft, ['a', 'c', 'g/x', 'nowhere'])).toEqual({
    nodes: [
      createToolNode('b', { race_group: 'kept' }),
      { id: 'g', type: 'group', nodes: [createToolNode('y')] },
      createToolNode('end', { depends_on: ['g'], params: { from: '{{ $.kept.n }}' } }),
    ],
    layout: { b: { x: 0, y: 99 } },
  })
})

test('problem paths are correct after a deletion shifts node indexes, and after its undo', () => {
  const childNode = createToolNode('inner', { params: { from: '{{ $.nobody }}' } })
  const draft = {
    nodes: [
      createToolNode('a'),
      createToolNode('b', { depends_on: ['gone'] }),
      { id: 'g', type: 'group', nodes: [childNode] },
    ],
  }
  for (const version of [draft, removeNodes(draft, ['a']), draft]) {
    expect(checkDraft(version).problems).toHaveLength(2)
    expect(checkDraft(version).problems).toEqual(checkPlan(version).problems)
  }
})
