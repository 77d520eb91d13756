import { expect, test } from 'vitest'
import { Autosave } from '../../../src/app/state/library/autosave.ts'
import { createHttpNode, createMockNode, listPaths } from '../../support/mock-server.ts'
import { getBreakpointButton, openDebugSection } from '../support/debug-actions.ts'
import { openEditor } from '../support/editor.tsx'
import { startMockServer } from '../support/mock-server.ts'

async function pinNode(app, id) {
  await openDebugSection(app, id)
  await app.getButton('Pin').click()
}

test('a pin and a breakpoint follow their node through a rename, grouping and undo, and never apply to a new node', async () => {
  const app = await openEditor()
  await app.openPlan({ nodes: [createMockNode('a'), createMockNode('tool')] })
  await pinNode(app, 'a')
  await getBreakpointButton(app, 'a').click()
  const expectPinAndBreakpoint = async (id) => {
    await expect(app.getNode(id)).toContainText('pinned')
    await expect(getBreakpointButton(app, id)).toHaveAttribute('aria-pressed', 'true')
  }
  await app.getField('Id').fill('b')
  await app.press('Enter')
  await expectPinAndBreakpoint('b')
  await app.press('Escape')
  await app.press('Control+g')
  await expectPinAndBreakpoint('group/b')
  await app.getButton('Fold group').click()
  await expect(app.getButton('1 pinned')).toBeVisible()
  await app.getButton('Undo').click()
  await expectPinAndBreakpoint('b')
  await app.getButton('Undo').click()
  await expectPinAndBreakpoint('a')

  await pinNode(app, 'tool')
  await app.getButton('Delete').click()
  await expect(app.getButton('1 pinned')).toBeVisible()
  await app.getButton('Undo').click()
  await expect(app.getNode('tool')).toContainText('pinned')
  await app.getButton('Redo').click()
  await app.getButton('Tool').click()
  await expect(app.getNode('tool')).toContainText('my_tool')
  await expect(app.getNode('tool')).not.toContainText('pinned')
  await app.clickMenuItem('1 pinned', 'Unpin a')
  await expect(app.getNode('a')).not.toContainText('pinned')
})

test('two tabs share a plan’s pins, and a stale tab’s copy keeps them', async () => {
  const app = await openEditor()
  await app.openPlan({ nodes: [createMockNode('a'), createMockNode('b')] })
  await pinNode(app, 'a')
  const other = await openEditor({ sibling: app })
  await pinNode(other, 'b')
  await expect(app.getButton('2 pinned')).toBeVisible()
  await other.title.fill('Theirs')
  await other.workspace.getExtension(Autosave).waitForPendingWrites()
  await other.clickMenuItem('Library', 'Theirs')
  await app.title.fill('Mine')
  await expect(app.getByText('Another tab has changed this plan.')).toBeVisible()
  await expect(app.getButton('2 pinned')).toBeVisible()
})

test('a pinned node makes no call and is marked, and its pin is not exported with the plan', async () => {
  const app = await openEditor()
  const server = await startMockServer()
  await app.openPlan({
    nodes: [
      createHttpNode('costly', server),
      createHttpNode('next', server, { params: { query: { n: '{{ $.costly.n }}' } } }),
    ],
  })
  await openDebugSection(app, 'costly')
  await app.getField('Output to pin').fill('{ "n": 424242 }')
  await app.getButton('Pin').click()
  await expect(app.getNode('costly')).toContainText('pinned')
  await app.runForReal()
  await app.expectRun('done')
  await expect(app.getNode('costly')).toContainText('pinned')
  expect(listPaths(server)).toEqual(['/next?n=424242'])
  expect(await app.downloadText('plan')).not.toContain('424242')
})
