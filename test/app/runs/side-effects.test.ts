import { expect, test } from 'vitest'
import { getDefinition } from '../support/debug-actions.ts'
import { openEditor } from '../support/editor.tsx'
import { waitUntil } from '../support/locator.ts'
import { startMockServer } from '../support/mock-server.ts'

const createPost = ({ url }, fields = {}) => ({
  id: 'pay',
  tool: 'http',
  params: { url: `${url}/pay`, body: { amount: 5 } },
  ...fields,
})

test('a fork waits for a choice about a side effect that was stopped in flight', async () => {
  const app = await openEditor()
  const server = await startMockServer(({ json, count }) => count > 1 && json({ ok: true }))
  await app.openPlan({ nodes: [{ id: 'pay', tool: 'http', params: { url: `${server.url}/pay`, method: 'POST' } }] })
  await app.runForReal()
  await waitUntil(() => expect(server.calls.length).toBe(1))
  await app.getButton('Stop').click()
  await app.expectRun('cancelled')
  await app.getButton('Fork').click()
  await expect(app.getButton('Start the fork')).toBeDisabled()
  await app.dialog.getByLabel('pay').selectOption('Repeat it for real')
  await app.getButton('Start the fork').click()
  await app.expectRun('done')
  expect(server.calls).toHaveLength(2)
})

test('selecting a POST is not consent to repeat it, in a fork or in isolation', async () => {
  const app = await openEditor()
  const server = await startMockServer(({ json }) => json({ ok: true }))
  await app.openPlan({ nodes: [createPost(server), { id: 'receipt', type: 'aggregate', depends_on: ['pay'] }] })
  await app.runForReal()
  await app.expectRun('done')
  await app.selectNode('pay')
  await app.getButton('Fork').click()
  await expect(app.dialog.getByLabel('pay')).toHaveValue('reuse')
  await expect(getDefinition(app, 'Runs again')).toHaveText('receipt')
  await expect(getDefinition(app, 'Not sent again')).toHaveText('pay')
  await app.getButton('Start the fork').click()
  await expect(app.getNode('pay')).toContainText('reused')
  await app.expectRun('done')
  await expect(app.getButton('Fork')).toBeEnabled()
  expect(server.calls).toHaveLength(1)

  await app
    .getByRole('listitem')
    .getByTitle(/^Under test: Done/)
    .first()
    .click()
  await expect(app.getNode('pay')).not.toContainText('reused')
  await app.selectNode('pay')
  await app.getButton('Try it alone').click()
  await expect(app.getButton('Call it for real')).toBeDisabled()
  expect(server.calls).toHaveLength(1)
  await app.getByLabel('Repeat its side effect').check()
  await app.getButton('Call it for real').click()
  await waitUntil(() => expect(server.calls.length).toBe(2))
  await expect(app.getByLabel('Repeat its side effect')).not.toBeChecked()
})

test('an edited POST has no default in a fork, and a repeat sends the edit', async () => {
  const app = await openEditor()
  const server = await startMockServer(({ json }) => json({ ok: true }))
  await app.openPlan({ nodes: [createPost(server)] })
  await app.runForReal()
  await app.expectRun('done')
  await app.selectNode('pay')
  await app.openTab('Settings')
  await app.getField('body').typeOver('{ amount: 7 }')
  await app.getButton('Fork').click()
  await expect(getDefinition(app, 'Needs a choice')).toHaveText('pay')
  await expect(app.getButton('Start the fork')).toBeDisabled()
  await app.dialog.getByLabel('pay').selectOption('Repeat it for real')
  await expect(getDefinition(app, 'Runs again')).toHaveText('pay')
  await app.getButton('Start the fork').click()
  await waitUntil(() => expect(server.calls.map(({ body }) => body)).toEqual(['{"amount":5}', '{"amount":7}']))
})

test('a POST that timed out is not sent again by a fork with a longer timeout', async () => {
  const app = await openEditor()
  const server = await startMockServer(() => {})
  await app.openPlan({ nodes: [createPost(server, { timeout: '1s' })] })
  await app.runForReal()
  await app.expectRun('failed')
  await waitUntil(() => expect(server.calls.length).toBe(1))
  await app.getButton('Edit').click()
  await app.selectNode('pay')
  await app.getField('Total timeout').typeOver('30s')
  await app.getButton('Fork').click()
  await expect(app.getButton('Start the fork')).toBeDisabled()
  await app.dialog.getByLabel('pay').selectOption('Simulate the call')
  await app.getButton('Start the fork').click()
  await app.expectRun('done')
  expect(server.calls).toHaveLength(1)
})
