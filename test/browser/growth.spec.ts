import { App, expect, test } from './app.ts'

test('a for_each shows its progress and expands, and an approval is answered on its node', async ({ app }) => {
  await app.clickMenuItem('Library', 'A list, then an approval')
  const before = await app.getNode('approve').boundingBox()
  await app.setSpeed('10×')
  await app.getButton('Run').click()
  await expect(app.getNode('check')).toContainText('5/5 · 1 failed')
  expect(await app.getNode('approve').boundingBox()).toEqual(before)
  await expect(app.getNode('approve')).toContainText('Refund orders [1041,1042,1050,1052]?')
  await app.getNode('approve').getByRole('button', { name: 'Reject' }).click()
  await app.expectRun('degraded')
  await app.expectNodes({ refund: 'skipped', explain: 'done' })

  await app.getButton('Unfold check').click()
  await app.expectNodes({ 'check[0]': 'done', 'check[2]': 'failed' })
  await app.seekTimeline(100)
  await expect(app.getNode('check[0]')).toHaveCount(0)
})

test('added nodes do not move existing nodes, and a replan marks kept, dropped and added nodes', async ({ app }) => {
  await app.clickMenuItem('Library', 'grows and replans')
  const getBoundingBoxes = () =>
    Promise.all(['scan', 'read_config', 'parse_config', 'report'].map((id) => app.getNode(id).boundingBox()))
  const before = await getBoundingBoxes()
  await app.runSimulation('degraded')
  expect(await getBoundingBoxes()).toEqual(before)
  const expectedBadges = {
    scan: 'kept',
    parse_config: 'removed',
    read_env: 'added by replan',
    report: 'redefined',
    advisories: 'added by scan',
  }
  for (const [id, badge] of Object.entries(expectedBadges))
    await expect(app.getNode(id).locator('.card-badge')).toHaveText(badge)
  await expect(app.getEdge('parse_config', 'report')).toHaveCount(0)

  await app.seekTimeline(1500)
  await expect(app.getNode('read_env')).toHaveCount(0)
  await expect(app.getEdge('parse_config', 'report')).toHaveCount(1)
  await app.expectNodes({ advisories: 'running' })
})

test('after a reload, a run resumes in only one tab, and asks before it repeats a side effect', async ({
  app,
  page,
  context,
  siteUrl,
  startMockServer,
}) => {
  const server = await startMockServer(({ url, json, count }) => (url === '/look' || count > 2) && json({ ok: true }))
  const nodes = [
    { id: 'look', tool: 'http', params: { url: `${server.url}/look` } },
    { id: 'pay', tool: 'http', depends_on: ['look'], params: { url: `${server.url}/pay`, method: 'POST' } },
  ]
  await app.openPlan({ nodes })
  await app.runForReal()
  await expect.poll(() => server.calls.length).toBe(2)
  await page.reload()
  await app.getButton('Resume').click()
  await app.getButton('Allow and run').click()
  await expect(app.getNode('pay')).toContainText('Call interrupted')

  const other = new App(await context.newPage())
  await other.page.goto(siteUrl)
  await expect(other.page.getByText('In another tab')).toBeVisible()
  await expect(other.getButton('Resume')).toHaveCount(0)
  expect(server.calls).toHaveLength(2)

  await app.getNode('pay').getByRole('button', { name: 'Call again' }).click()
  await app.expectRun('done')
  expect(server.calls.map(({ url }) => url)).toEqual(['/look', '/pay', '/pay'])
})

test('full storage stops a real run before its next call, and the plan can still be exported', async ({
  app,
  page,
  context,
  siteUrl,
  startMockServer,
}) => {
  const randomText = Array.from(crypto.getRandomValues(new Uint32Array(16_000)), (part) => part.toString(36)).join('')
  const server = await startMockServer(({ json }) => json(Array.from({ length: 30 }, (_, index) => index + randomText)))
  const devtools = await context.newCDPSession(page)
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(siteUrl).origin, quotaSize: 300_000 })
  const nodes = [
    { id: 'big', tool: 'http', params: { url: server.url } },
    { id: 'next', tool: 'http', depends_on: ['big'], params: { url: server.url } },
  ]
  await app.openPlan({ nodes })
  await app.runForReal()
  await expect(page.getByRole('alert')).toContainText('storage is full')
  expect(server.calls).toHaveLength(1)
  expect((await app.downloadNodes()).map(({ id }) => id)).toEqual(['big', 'next'])
})

test('an infinite loop and a list over the node limit fail their nodes, and other code nodes still run', async ({
  app,
}) => {
  const createCodeNode = (id, source) => ({ id, type: 'code', params: { source } })
  const nodes = [
    createCodeNode('spin', 'for (;;) {}'),
    createCodeNode('walls', 'return [typeof fetch, typeof self, typeof indexedDB].join()'),
    createCodeNode('list', 'return Array(200001).fill(0)'),
    { ...createCodeNode('each', 'return 1'), for_each: '$.list' },
  ]
  await app.openPlan({ nodes })
  await app.runForReal()
  await app.expectRun('failed')
  await expect(app.getNode('spin')).toContainText('limit of 2 s')
  await expect(app.getNode('walls')).toContainText('undefined,undefined,undefined')
  await expect(app.getNode('each')).toContainText('at most 200,000 nodes')
})

test('a fast simulation waits for an approval in real time, and can be answered after a reload', async ({
  app,
  page,
}) => {
  await app.openPlan({ nodes: [{ id: 'ask', type: 'approval', timeout: '5m', params: { message: 'Go on?' } }] })
  await app.runSimulation('running')
  await expect(app.getNode('ask')).toContainText(/[1-9]\.\d s/)
  await page.reload()
  await app.getNode('ask').getByRole('button', { name: 'Approve' }).click()
  await app.expectRun('done')
})
