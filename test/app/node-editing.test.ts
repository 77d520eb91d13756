import { expect, test } from 'vitest'
import { createMockNode } from '../support/mock-server.ts'
import { openEditor } from './support/editor.tsx'

test('typing {{ completes nodes and their fields, and previews the last run’s value', async () => {
  const app = await openEditor()
  await app.openPlan({
    nodes: [
      { id: 'fetch', tool: 'orders', simulate: { output: { total: 7, rows: [] } } },
      { id: 'report', tool: 'write', depends_on: ['fetch'] },
    ],
  })
  await app.runSimulation('done')
  await app.getButton('Edit').click()
  await app.selectNode('report')
  await app.getField('Add a param').typeOver('sum')
  await app.press('Enter')
  await app.type('{{')
  await expect(app.getField('sum')).toHaveValue(/^\{\{/)
  await expect(app.inspector.getByRole('listbox').getByRole('option')).toHaveText([/^fetch/, /^input/])
  await app.press('Enter')
  await app.type('.t')
  await app.press('Enter')
  await expect(app.inspector).toContainText('$.fetch.total = 7')
  expect((await app.downloadNodes())[1].params).toEqual({ sum: '{{ $.fetch.total }}' })

  await app.selectNode('fetch')
  await app.press('Delete')
  await expect(app.getByText('These nodes still reference what was deleted: report')).toBeVisible()
})

test('selected nodes are put in a race, grouped and duplicated, and the plan still runs', async () => {
  const app = await openEditor()
  const nodes = [
    { id: 'a', tool: 't' },
    { id: 'b', tool: 't' },
    { id: 'c', tool: 't', params: { v: '{{ $.a.x }}' } },
  ]
  await app.openPlan({ nodes })
  await app.selectNode('a')
  await app.user.keyboard('{Control>}')
  await app.selectNode('b')
  await app.user.keyboard('{/Control}')
  await app.getButton('Race the selection').click()
  await expect(app.getByText('Race: race')).toBeVisible()
  await app.getButton('Group the selection').click()
  await app.getButton('Duplicate').click()
  expect((await app.downloadNodes())[1].params).toEqual({ v: '{{ $.group.a.x }}' })
  await app.runSimulation('done')
  await expect(app.locator('.card.winner')).toHaveCount(2)
})

test('text typed for one node is never applied to the next selected node', async () => {
  const app = await openEditor()
  await app.openPlan({ nodes: ['a', 'b'].map((id) => ({ id, tool: 't', condition: `$.input.${id}` })) })
  await app.selectNode('a')
  await app.getField('Condition').typeOver('$.input.changed')
  await app.getField('Id').typeOver('first')
  await app.selectNode('b')
  await expect(app.getField('Condition')).toHaveValue('$.input.b')
  expect((await app.downloadNodes()).map(({ id, condition }) => [id, condition])).toEqual([
    ['first', '$.input.changed'],
    ['b', '$.input.b'],
  ])
})

test('renaming a node rewrites its references and no others', async () => {
  const app = await openEditor()
  const reader = {
    id: 'last',
    tool: 't',
    depends_on: ['step'],
    condition: "$.step.ok && $.step1.name == '$.step'",
    params: { text: '{{ $.step.a }} {{ $.step1.a }} $.step' },
  }
  await app.openPlan({ nodes: [{ id: 'step', tool: 't' }, { id: 'step1', tool: 't' }, reader] })
  await app.selectNode('step')
  await app.getField('Id').typeOver('first')
  await app.selectNode('last')
  expect((await app.downloadNodes())[2]).toEqual({
    ...reader,
    depends_on: ['first'],
    condition: "$.first.ok && $.step1.name == '$.step'",
    params: { text: '{{ $.first.a }} {{ $.step1.a }} $.step' },
  })
})

test('keys pressed in a text box do not trigger canvas shortcuts', async () => {
  const app = await openEditor()
  await app.selectNode('weather')
  await app.getField('Name').press('Control+a', 'Backspace', 'Control+Backspace', 'Delete')
  await expect(app.getField('Name')).toHaveValue('')
  await expect(app.getNode('weather')).toBeVisible()
  await expect(app.getField('Tool')).toHaveValue('get_weather')
})

test('references to a race group are renamed with its last member, and a rename cannot shadow another node', async () => {
  const app = await openEditor()
  await app.openPlan({
    nodes: [
      createMockNode('a', { race_group: 'old' }),
      createMockNode('b', { race_group: 'old' }),
      {
        id: 'g',
        type: 'group',
        nodes: [createMockNode('inner'), createMockNode('reader', { params: { got: '{{ $.old }}' } })],
      },
    ],
  })
  for (const id of ['a', 'b']) {
    await app.selectNode(id)
    await app.getField('Race group').typeOver('fresh')
    await app.press('Enter')
  }
  expect((await app.downloadNodes())[2].nodes[1].params.got).toBe('{{ $.fresh }}')
  await app.selectNode('g/inner')
  await app.getField('Id').typeOver('fresh')
  await expect(app.inspector).toContainText('That id is taken')
})

test('a node in a group is duplicated in that group, and an emptied group accepts new nodes', async () => {
  const app = await openEditor()
  await app.openPlan({
    nodes: [{ id: 'g', type: 'group', nodes: [createMockNode('a'), createMockNode('b', { depends_on: ['a'] })] }],
  })
  await app.selectNode('g/b')
  await app.getButton('Duplicate').click()
  await expect(app.getEdge('g/a', 'g/b_2')).toHaveCount(1)
  for (const id of ['g/b_2', 'g/b', 'g/a']) {
    await app.selectNode(id)
    await app.press('Delete')
  }
  await app.selectNode('g')
  await app.getButton('Tool').click()
  await expect(app.getNode('g/tool')).toBeVisible()
  await app.runSimulation('done')
})
