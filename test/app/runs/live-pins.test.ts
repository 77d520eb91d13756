import { expect, test } from 'vitest'
import { createHttpNode, listPaths } from '../../support/mock-server.ts'
import { getDefinition, openDebugSection, setBreakpoint } from '../support/debug-actions.ts'
import { openEditor } from '../support/editor.tsx'
import { waitUntil } from '../support/locator.ts'
import { startMockServer } from '../support/mock-server.ts'

const createPost = (server, fields = {}) => createHttpNode('pay', server, { ...fields, params: { method: 'POST' } })

async function pinPayment(app) {
  await openDebugSection(app, 'pay')
  await app.getField('Output to pin').typeOver('"mock"')
  await app.getButton('Pin').click()
  await expect(app.getButton('Unpin')).toBeVisible()
}

async function runToBreakpoint(app, id) {
  await setBreakpoint(app, id, 'before it')
  await app.runForReal()
  await app.expectRun('paused')
}

async function expectPinnedResult(app) {
  await app.expectRun('done')
  await app.expectNodes({ pay: 'done' })
  await expect(app.getNode('pay')).toContainText('pinned')
}

for (const tab of ['the same tab', 'another tab'])
  test(`a queued POST that is pinned in ${tab} is not sent`, async () => {
    const app = await openEditor()
    const { promise: released, resolve: release } = Promise.withResolvers()
    const server = await startMockServer(({ json }) => released.then(() => json({})))
    const slow = createHttpNode('slow', server, { simulate: { latency: '1h' } })
    await app.openPlan({ settings: { concurrency: 1 }, nodes: [slow, createPost(server)] })
    await app.runForReal()
    await waitUntil(() => expect(listPaths(server)).toEqual(['/slow']))
    const editor = tab === 'the same tab' ? app : await openEditor({ sibling: app })
    if (editor !== app) await editor.getButton('Edit').click()
    await pinPayment(editor)
    await app.expectNodes({ slow: 'running', pay: 'done' })
    release()
    await expectPinnedResult(app)
    expect(listPaths(server)).toEqual(['/slow'])
  })

for (const order of ['before', 'after'])
  test(`a pin that is set ${order} a reload applies on Resume`, async () => {
    const app = await openEditor()
    const server = await startMockServer()
    await app.openPlan({ nodes: [createHttpNode('quote', server), createPost(server, { depends_on: ['quote'] })] })
    await runToBreakpoint(app, 'quote')
    if (order === 'before') await pinPayment(app)
    await app.reload()
    if (order === 'after') await pinPayment(app)
    await app.getButton('Resume').click()
    await expect(getDefinition(app, 'Pinned, not called')).toHaveText('pay')
    await app.getButton('Allow and run').click()
    await app.getButton('Continue').click()
    await expectPinnedResult(app)
    expect(listPaths(server)).toEqual(['/quote'])
  })

for (const isReloaded of [false, true])
  test(`a POST that is unpinned ${isReloaded ? 'after a reload' : 'in a pause'} is sent once its host is allowed`, async () => {
    const app = await openEditor()
    const [server, bank] = [await startMockServer(), await startMockServer()]
    await app.openPlan({ nodes: [createHttpNode('quote', server), createPost(bank, { depends_on: ['quote'] })] })
    await pinPayment(app)
    await runToBreakpoint(app, 'quote')
    if (isReloaded) await app.reload()
    await app.selectNode('pay')
    await app.getButton('Unpin').click()
    if (isReloaded) await app.getButton('Resume').click()
    await expect(app.dialog).toContainText(new URL(bank.url).host)
    await app.getButton('Allow and run').click()
    await app.getButton(isReloaded ? 'Continue' : 'Run').click()
    await app.expectRun('done')
    expect(listPaths(bank)).toEqual(['/pay'])
  })
