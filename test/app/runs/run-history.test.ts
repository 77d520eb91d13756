import { expect, test } from 'vitest'
import { createHttpNode, createMockNode } from '../../support/mock-server.ts'
import { openEditor } from '../support/editor.tsx'
import { waitUntil } from '../support/locator.ts'
import { startMockServer } from '../support/mock-server.ts'

test('a second tab follows a run to its end, and cannot delete it or its plan', async () => {
  const app = await openEditor()
  const responders = []
  const server = await startMockServer(({ json }) => responders.push(json))
  await app.openPlan({
    nodes: [createHttpNode('first', server), createHttpNode('second', server, { depends_on: ['first'] })],
  })
  await app.runForReal()
  const respond = async (index) => {
    await waitUntil(() => expect(responders.length).toBe(index + 1))
    responders[index]({})
  }
  const other = await openEditor({ sibling: app })
  await other.expectNodes({ first: 'running' })
  await expect(other.locator('[data-run-status]')).toContainText(/In another tab.*Running/)
  for (const name of ['Resume', 'Delete from history']) await expect(other.getButton(name)).toHaveCount(0)
  for (const name of ['Run', 'Fork']) await expect(other.getButton(name)).toBeDisabled()
  await other.clickMenuItem('Library', 'Delete this plan')
  await expect(other.alert).toContainText('A run of this plan is in progress')

  await respond(0)
  await other.expectNodes({ first: 'done', second: 'running' })
  await respond(1)
  await other.expectRun('done')
  await expect(other.getButton('Delete from history')).toHaveCount(1)
  expect(await other.downloadText('run')).toBe(await app.downloadText('run'))
  expect(server.calls).toHaveLength(2)
})

test('an imported run file that diverges from the stored run is stored as a separate run', async () => {
  const app = await openEditor()
  await app.openPlan({ nodes: [createMockNode('a', { simulate: { output: 'ours' } })] })
  await app.runSimulation('done')
  const file = await app.downloadText('run')
  const history = app.locator('.run-list li')
  await app.openText(file.replaceAll('ours', 'theirs'), 'a.run.jsonl')
  await expect(history).toHaveCount(2)
  await app.reload()
  await expect(app.getNode('a')).toContainText('theirs')
  await app.openText(file.split('\n').slice(0, 2).join('\n') + '\n', 'a.run.jsonl')
  await expect(app.getNode('a')).toContainText('ours')
  await expect(history).toHaveCount(2)
})
