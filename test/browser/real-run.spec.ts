import { mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { streamReply } from '../support/mock-server.ts'
import { App, expect, startDagscope, test } from './app.ts'

const KEY = 'sk-dummy-4f9a81c2'

test('a prompted plan is edited, run in real mode, saved, reloaded and replayed', async ({
  app,
  page,
  browser,
  siteUrl,
  startMockServer,
}) => {
  const slow = await startMockServer(() => {})
  // Responds only after the slow server has received its request, so that there is a socket to close.
  const fast = await startMockServer(
    ({ json }) =>
      void expect
        .poll(() => slow.calls.length)
        .toBe(1)
        .then(() => json({ price: 42 })),
  )
  const flaky = await startMockServer(({ json, count }) =>
    count < 3 ? json({ error: 'busy' }, 503) : json({ stock: 7 }),
  )
  const down = await startMockServer(() => {})
  down.close()
  const nodes = [
    { id: 'slow', tool: 'http', race_group: 'price', params: { url: slow.url } },
    { id: 'fast', tool: 'http', race_group: 'price', params: { url: fast.url } },
    { id: 'stock', tool: 'http', params: { url: 'http://127.0.0.1:1/wrong' } },
    { id: 'reviews', tool: 'http', params: { url: down.url }, retry: { max_attempts: 1 } },
    { id: 'digest', type: 'think', depends_on: ['reviews'], params: { prompt: 'Digest' } },
    {
      id: 'answer',
      type: 'think',
      soft_depends_on: ['digest'],
      params: { prompt: '{{ $.price.body.price }} and {{ $.stock.body.stock }}' },
    },
  ]
  const model = await startMockServer(({ response, count, body }) =>
    streamReply(
      response,
      count === 1
        ? `Here:\n\`\`\`json\n${JSON.stringify({ name: 'Shop', nodes })}\n\`\`\``
        : `<b>Asked</b>: ${JSON.parse(body).messages.at(-1).content}`,
    ),
  )

  await app.setModel(`${model.url}/v1`, KEY)
  await app.submitPrompt('Get the price, then say if it is worth buying')
  await app.selectNode('stock')
  await app.getField('url *').fill(flaky.url)
  await page.getByRole('radio', { name: 'Real' }).check()
  await app.getButton('Run').click()
  await expect(page.getByRole('dialog')).toContainText(new URL(flaky.url).host)
  expect(fast.calls).toEqual([])
  await app.getButton('Allow and run').click()

  await app.expectRun('degraded')
  const statuses = {
    slow: 'cancelled',
    fast: 'done',
    stock: 'done',
    reviews: 'failed',
    digest: 'skipped',
    answer: 'done',
  }
  await app.expectNodes(statuses)
  await expect.poll(() => slow.calls[0].aborted).toBe(true)
  expect(flaky.calls).toHaveLength(3)
  expect(model.calls[0].headers.authorization).toBe(`Bearer ${KEY}`)
  await expect(app.getNode('reviews')).toContainText('Cannot reach')
  await app.selectNode('answer')
  await expect(app.inspector).toContainText('<b>Asked</b>: 42 and 7')
  const file = await app.downloadText('run')
  for (const text of [file, await app.downloadText('plan'), await page.content()]) expect(text).not.toContain(KEY)

  const failedAttempt = file
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .find(({ node, type }) => node === 'stock' && type === 'attempt_failed')
  await page.reload()
  await app.expectNodes(statuses)
  const freshApp = new App(await (await browser.newContext()).newPage())
  await freshApp.page.goto(siteUrl)
  await freshApp.openText(file, 'shop.run.jsonl')
  for (const viewer of [app, freshApp]) {
    await viewer.expectNodes(statuses)
    await viewer.seekTimeline(Math.ceil(failedAttempt.t))
    await viewer.expectNodes({ stock: 'running', answer: 'pending' })
    await expect(viewer.getNode('stock')).toContainText('HTTP 503')
    await viewer.timeline.press('End')
    await viewer.expectRun('degraded')
  }
  expect(flaky.calls).toHaveLength(3)
})

test('a model server without CORS headers shows an error, and the prompt and the plan are kept', async ({
  app,
  page,
  startMockServer,
}) => {
  const model = await startMockServer(({ response }) => streamReply(response, '[]'), { cors: false })
  // Without its token, the page does not use the local server, as on a static host.
  await page.evaluate(() => localStorage.removeItem('dagscope-token'))
  await page.reload()
  await app.setModel(model.url)
  await app.submitPrompt('Search for otters')
  await expect(page.getByRole('alert')).toContainText(/cross-origin.*Access-Control-Allow-Origin/)
  await expect(app.getNode('tickets')).toBeVisible()
  await app.getButton('Use keyword rules instead').click()
  await expect(page.getByLabel('Title')).toHaveValue(/otters/)
})

test('the CLI opens a file in the page and proxies its tools', async ({ page }) => {
  const directory = mkdtempSync(join(tmpdir(), 'dagscope-'))
  writeFileSync(join(directory, 'tools.mjs'), 'export default { double: async ({ n }) => n * 2 }')
  writeFileSync(join(directory, 'plan.yaml'), 'nodes: [{ id: a, tool: double, params: { n: 21 } }]')
  const { url, stop } = await startDagscope(join(directory, 'plan.yaml'), '--tools', join(directory, 'tools.mjs'))
  try {
    const app = new App(page)
    await page.goto(url)
    await app.expectNodes({ a: 'pending' })
    await app.runForReal()
    await expect(app.getNode('a')).toContainText('42')
  } finally {
    stop()
  }
})
