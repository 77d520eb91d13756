import { createHttpNode, listPaths } from '../support/mock-server.ts'
import { expect, test } from './app.ts'
import { typeOver } from './keyboard.ts'

const createPost = (server, fields = {}) => createHttpNode('pay', server, { ...fields, params: { method: 'POST' } })

async function openDebugSection(app, id) {
  await app.selectNode(id)
  await app.inspector.getByText('Breakpoints and pin').click()
}

async function pinPayment(app) {
  await openDebugSection(app, 'pay')
  await typeOver(app.getField('Output to pin'), '"mock"')
  await app.getButton('Pin').click()
  await expect(app.getButton('Unpin')).toBeVisible()
}

async function runToBreakpoint(app, id) {
  await openDebugSection(app, id)
  await app.inspector.getByRole('checkbox', { name: 'before it' }).check()
  await app.runForReal()
  await app.expectRun('paused')
}

async function expectPinnedResult(app) {
  await app.expectRun('done')
  await app.expectNodes({ pay: 'done' })
  await expect(app.getNode('pay')).toContainText('pinned')
}

test('a POST that is pinned downstream of a breakpoint is not sent, nor in a fork', async ({
  app,
  page,
  startMockServer,
}) => {
  const server = await startMockServer(({ json }) => json({}))
  const receipt = createHttpNode('receipt', server, { params: { query: { of: '{{ $.pay }}' } } })
  await app.openPlan({
    nodes: [createHttpNode('quote', server), createPost(server, { depends_on: ['quote'] }), receipt],
  })
  await runToBreakpoint(app, 'quote')
  await pinPayment(app)
  await app.expectRun('paused')
  await app.getButton('Run').click()
  await expectPinnedResult(app)
  expect(listPaths(server)).toEqual(['/quote', '/receipt?of=mock'])

  await page.reload()
  await app.openText(await saveLatestRun(app), 'run.jsonl')
  await expectPinnedResult(app)
  await app.selectNode('receipt')
  await app.getButton('Fork').click()
  await app.getButton('Start the fork').click()
  await app.getButton('Allow and run').click()
  await expect(app.getNode('quote')).toContainText('reused')
  await expectPinnedResult(app)
  expect(listPaths(server)).toEqual(['/quote', '/receipt?of=mock', '/receipt?of=mock'])
})

async function saveLatestRun(app) {
  await app.page
    .getByRole('listitem')
    .getByTitle(/^Under test: Done/)
    .click()
  await app.expectRun('done')
  return app.downloadText('run')
}
