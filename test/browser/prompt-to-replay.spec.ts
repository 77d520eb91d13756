import { streamReply } from '../support/mock-server.ts'
import { App, expect, test } from './app.ts'
import { pasteText, typeOver } from './keyboard.ts'

const listRequests = ({ calls }) => calls.map(({ url, body }) => `${url} ${body}`.trim())

test('a prompt becomes a plan that is edited, run, stopped, forked and replayed, with only the chosen requests', async ({
  app,
  page,
  browser,
  siteUrl,
  startMockServer,
}) => {
  const shop = await startMockServer(({ json }) => json({ total: 250 }))
  const bank = await startMockServer(({ json, body }) => json({ refunded: JSON.parse(body).amount }))
  const mail = await startMockServer(({ json, count }) =>
    count === 1 ? json({ error: 'down' }, 503) : json({ sent: true }),
  )
  const nodes = [
    { id: 'order', tool: 'http', params: { url: `${shop.url}/orders/A17` } },
    {
      id: 'refund',
      tool: 'http',
      params: { url: `${bank.url}/refunds`, body: { amount: '{{ $.order.body.total }}' } },
    },
    { id: 'notify', tool: 'http', params: { url: `${mail.url}/send`, body: 'Refunded {{ $.refund.body.refunded }}' } },
    { id: 'answer', type: 'think', depends_on: ['notify'], params: { prompt: 'Report the refund' } },
  ]
  const model = await startMockServer(({ response, count }) =>
    streamReply(response, count === 1 ? JSON.stringify({ name: 'Refund', nodes }) : 'The refund is done.'),
  )

  await app.getButton('Settings').click()
  await typeOver(page.getByLabel('Base URL'), `${model.url}/v1`)
  await app.getButton('Done').click()
  await typeOver(page.getByRole('textbox', { name: 'Prompt', exact: true }), 'Look up the order, refund it, then email')
  await app.getButton('Plan').click()

  await app.selectNode('order')
  await app.getField('url *').click()
  await page.keyboard.press('ControlOrMeta+a')
  await pasteText(page, `${shop.url}/orders?note={{ $.input.request }}`)
  await app.getNode('refund').hover()
  await app.getButton('Breakpoint on refund').click()
  await app.runForReal()

  await expect(app.getNode('refund')).toContainText('At a breakpoint')
  expect(bank.calls).toEqual([])
  await typeOver(app.getField('Edit params'), JSON.stringify({ url: `${bank.url}/refunds`, body: { amount: 200 } }))
  await app.inspector.getByRole('button', { name: 'Continue' }).click()
  await app.expectNodes({ order: 'done', refund: 'done', notify: 'failed', answer: 'done' })
  await app.expectRun('degraded')

  await app.getButton('Breakpoint on refund').click()
  await app.selectNode('refund')
  await app.getButton('Fork').click()
  const dialog = page.getByRole('dialog')
  await expect(dialog.getByLabel('refund', { exact: true })).toHaveValue('reuse')
  await expect(app.getButton('Start the fork')).toBeDisabled()
  await dialog.getByLabel('notify').selectOption({ label: 'Repeat it for real' })
  await app.getButton('Start the fork').click()
  await app.expectRun('done')

  const runFile = await app.downloadText('run')
  await page.reload()
  const otherUser = new App(await (await browser.newContext()).newPage())
  await otherUser.page.goto(siteUrl)
  await otherUser.openText(runFile, 'refund.run.jsonl')
  for (const viewer of [app, otherUser]) {
    await viewer.expectRun('done')
    await viewer.timeline.press('Home')
    await viewer.expectNodes({ answer: 'pending' })
    await viewer.timeline.press('End')
    await expect(viewer.getNode('answer')).toContainText('The refund is done.')
  }

  expect(listRequests(shop)).toEqual(['/orders?note=Look%20up%20the%20order%2C%20refund%20it%2C%20then%20email'])
  expect(listRequests(bank)).toEqual(['/refunds {"amount":200}'])
  expect(listRequests(mail)).toEqual(['/send Refunded 200', '/send Refunded 200'])
  // One call for the plan, and one for the answer of each run.
  expect(model.calls).toHaveLength(3)
})
