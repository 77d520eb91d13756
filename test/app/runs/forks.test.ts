import { expect, test } from 'vitest'
import { run, writeRun } from '../../../src/index.ts'
import { createHttpNode, createMockNode, listPaths } from '../../support/mock-server.ts'
import { openEditor } from '../support/editor.tsx'
import { waitUntil } from '../support/locator.ts'
import { startMockServer } from '../support/mock-server.ts'

test('a real fork calls only the changed nodes, and repeats a side effect only by explicit choice', async () => {
  const app = await openEditor()
  const server = await startMockServer()
  const nodes = [
    createHttpNode('a', server),
    createHttpNode('b', server, { depends_on: ['a'] }),
    createHttpNode('pay', server, { depends_on: ['b'], params: { method: 'POST' } }),
  ]
  await app.openPlan({ nodes })
  await app.runForReal()
  await app.expectRun('done')
  await expect(app.getButton('Fork')).toBeEnabled()
  for (const [choice, calls] of [
    ['Reuse the recorded result', ['/b']],
    ['Repeat it for real', ['/b', '/pay']],
    ['Simulate the call', ['/b']],
  ]) {
    const previousSession = app.workspace.run
    await app.locator('.run-list li:not(.fork) > .quiet').click()
    await waitUntil(() => expect(app.workspace.run).not.toBe(previousSession))
    await expect(app.getNode('a')).not.toContainText('reused')
    await app.selectNode('b')
    server.calls.length = 0
    await app.getButton('Fork').click()
    await app.dialog.getByLabel('pay').selectOption(choice)
    await app.getButton('Start the fork').click()
    await expect(app.getNode('a')).toContainText('reused')
    await expect(app.getButton('Fork')).toBeEnabled()
    expect(listPaths(server)).toEqual(calls)
  }
  await expect(app.getNode('pay')).toContainText('simulated output')
})

test('an imported real run is fixed and forked without the tools whose results the fork reuses', async () => {
  const app = await openEditor()
  const nodes = [
    { id: 'rate', tool: 'private_rates' },
    {
      id: 'total',
      type: 'code',
      params: { source: 'return { sum: 100 * params.by, notes: {} }', by: '{{ $.rate.EUR }}' },
    },
  ]
  const importedRun = run({ nodes }, { tools: { private_rates: () => ({ eur: 0.5 }) } })
  await importedRun.result
  await app.openText(writeRun(importedRun.log), 'theirs.jsonl')
  await app.expectRun('failed')
  await app.selectNode('total')
  await app.openTab('Settings')
  await expect(app.inspector).toContainText('Press Edit')
  await app.getButton('Edit').click()
  await expect(app.getByRole('button', { name: 'Show' })).toBeVisible()
  await app.selectNode('total')
  await expect(app.inspector.locator('.last-value.has-error')).toContainText('$.rate has eur')
  await app.inspector.getByRole('textbox', { name: 'by', exact: true }).fill('{{ $.rate.eur }}')
  await app.getButton('Fork').click()
  await app.getButton('Start the fork').click()
  await app.getButton('Allow and run').click()
  await app.expectRun('done')
  await expect(app.inspector.locator('.json-row').filter({ hasText: 'sum' }).last()).toContainText('50')
  await expect(app.inspector.locator('.json-row').filter({ hasText: 'notes' }).last()).toContainText('{ }')
})

test('a fork at a timestamp reuses the nodes that had finished by then', async () => {
  const app = await openEditor()
  await app.openPlan({ nodes: [createMockNode('a'), createMockNode('b', { depends_on: ['a'] })] })
  await app.runSimulation('done')
  await app.seekTimeline(150)
  await app.getButton('Fork').click()
  await app.getButton('Start the fork').click()
  await expect(app.getNode('a')).toContainText('reused')
  await app.expectNodes({ b: 'done' })
  await expect(app.getNode('b')).not.toContainText('reused')
})
