import { expect, test } from 'vitest'
import { Autosave } from '../../src/app/state/library/autosave.ts'
import { createMockNode } from '../support/mock-server.ts'
import { openEditor } from './support/editor.tsx'

test('an earlier run still shows nodes that were later deleted from the plan', async () => {
  const app = await openEditor()
  await app.runSimulation('degraded')
  await app.getButton('Edit').click()
  for (const id of ['remind', 'book']) {
    await app.selectNode(id)
    await app.press('Delete')
  }
  await expect(app.locator('[data-node-id]')).toHaveCount(7)
  await app
    .getByRole('navigation')
    .getByRole('button', { name: /A day out/ })
    .click()
  await expect(app.locator('[data-node-id]')).toHaveCount(9)
  await app.expectNodes({ book: 'skipped' })
})

test('a stale tab never overwrites another tab’s edit', async () => {
  const app = await openEditor()
  await app.openPlan({ nodes: [{ id: 'a', tool: 't' }] })
  await app.workspace.getExtension(Autosave).waitForPendingWrites()
  const other = await openEditor({ sibling: app })
  await other.expectNodes({ a: 'pending' })
  await app.title.typeOver('First tab')
  await app.reload()
  await expect(app.title).toHaveValue('First tab')
  await other.title.typeOver('Second tab')
  await expect(other.getByText('Another tab has changed this plan.')).toBeVisible()
  await other.getButton('Library').click()
  await expect(other.getByRole('menuitem', { name: /First tab|Second tab/ })).toHaveCount(2)
})

test('Edit on a run of another plan opens that plan without copying it', async () => {
  const app = await openEditor()
  await app.openPlan({ name: 'First', nodes: [createMockNode('a')] })
  await app.runSimulation('done')
  await app.openPlan({ name: 'Second', nodes: [createMockNode('b')] })
  await app.locator('.run-list').getByText('First').click()
  await app.getButton('Edit').click()
  await expect(app.locator('[aria-label=Title]:read-write')).toBeVisible()
  await app.getButton('Library').click()
  await expect(app.getByRole('menuitem', { name: /First|Second/ })).toHaveCount(2)
})

test('Undo restores a run that was deleted from the history', async () => {
  const app = await openEditor()
  await app.runSimulation('degraded')
  await app.getButton('Delete from history').click()
  await app.getByRole('status').getByRole('button', { name: 'Undo' }).click()
  await app.locator('.run-list').getByText('A day out').click()
  await app.expectRun('degraded')
})

const TEXT = '# No name.\r\nnodes:\r\n  - { id: a, tool: t }\r\n'

test("a nameless plan takes its file's stem as its title, and is saved with the same bytes", async () => {
  const app = await openEditor()
  const title = app.title
  await app.openText(TEXT, 'invoices.yaml')
  await expect(title).toHaveValue('invoices')
  expect(await app.exportFile('Save plan as a file')).toEqual({ name: 'invoices.yaml', text: TEXT })
  await app.runSimulation('done')
  await expect(app.getByRole('listitem').getByTitle(/^invoices: Done/)).toBeVisible()

  await app.reload()
  await expect(title).toHaveValue('invoices')
  await app.getButton('Library').click()
  await expect(app.getByRole('menuitem', { name: 'invoices' })).toBeVisible()
  await app.press('Escape')
  await expect(app.getButton('Library')).toBeFocused()

  await title.press('Control+a', 'Backspace', 'Q')
  expect(await app.exportFile('Save plan as a file')).toEqual({
    name: 'q.yaml',
    text: expect.stringContaining('name: Q\r\n'),
  })
  await title.press('End', 'Backspace')
  await expect(title).toHaveValue('')
  expect(await app.exportFile('Save plan as a file')).toEqual({ name: 'invoices.yaml', text: TEXT })
  await expect(title).toHaveValue('invoices')
})

test('Ctrl+Enter runs an example that was just chosen from the menu', async () => {
  const app = await openEditor()
  await app.setSpeed('Max')
  await app.clickMenuItem('Library', 'A chain of four steps')
  await expect(app.getButton('Library')).toBeFocused()
  await app.press('Control+Enter')
  await app.expectRun('done')
  await expect(app.getByRole('menu')).toHaveCount(0)
})
