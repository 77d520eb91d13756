import { expect, test } from './app.ts'
import { typeOver } from './keyboard.ts'

const createPost = ({ url }, fields = {}) => ({
  id: 'pay',
  tool: 'http',
  params: { url: `${url}/pay`, body: { amount: 5 } },
  ...fields,
})

test('an interrupted POST has no default decision, and can be marked as succeeded with an output', async ({
  app,
  page,
  startMockServer,
}) => {
  const server = await startMockServer(() => {})
  await app.openPlan({ nodes: [createPost(server), { id: 'receipt', type: 'aggregate', depends_on: ['pay'] }] })
  await app.runForReal()
  await expect.poll(() => server.calls.length).toBe(1)
  await page.reload()
  await app.getButton('Resume').click()
  await app.getButton('Allow and run').click()
  const buttons = app.getNode('pay').locator('.decision button')
  await expect(buttons).toHaveText(['Call again', 'It succeeded', 'Mark as failed'])
  await expect(buttons.and(page.locator('.primary'))).toHaveCount(0)
  await buttons.getByText('It succeeded').click()
  await typeOver(page.getByRole('dialog').getByLabel('Output'), '{"id": "ch_17"}')
  await app.getButton('Mark as succeeded').click()
  await app.expectRun('done')
  await expect(app.getNode('receipt')).toContainText('ch_17')
  await expect(app.getNode('pay')).toContainText('by hand')
  expect(server.calls).toHaveLength(1)
})
