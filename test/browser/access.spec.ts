import { createHttpNode } from '../support/mock-server.ts'
import { expect, startDagscope, test } from './app.ts'
import { test as withoutServer } from './static-host.ts'

const KEY = 'dummy0123456789abcdefghijklmnop'
const getHost = ({ url }) => new URL(url).host
const echoRequest = ({ json, headers, url }) => json({ got: headers.authorization ?? null, url })
const createRedirectHandler =
  (location) =>
  ({ response }) =>
    response.writeHead(302, { location }).end()

async function expectError(app, id, text) {
  await app.expectRun('failed')
  await app.selectNode(id)
  await expect(app.inspector.getByLabel('Error', { exact: true })).toContainText(text)
}

test('the server proxies a request to a host without CORS, and a redirect to a private host requires consent', async ({
  app,
  page,
  startMockServer,
}) => {
  const inner = await startMockServer(echoRequest, { cors: false })
  const outer = await startMockServer(createRedirectHandler(inner.url), { cors: false })
  await app.openPlan({ nodes: [createHttpNode('a', outer)] })
  await app.runForReal()
  await expectError(app, 'a', 'run the plan again and agree when asked')
  expect([outer.calls.length, inner.calls.length]).toEqual([1, 0])

  await app.getButton('Run').click()
  await expect(page.locator('.private-hosts')).toContainText(getHost(inner))
  await app.getButton('Allow and run').click()
  await app.expectRun('done')
  await app.getButton('Run').click()
  await expect.poll(() => inner.calls.length).toBe(2)
  await app.expectRun('done')

  await app.openPlan({ name: 'Another', nodes: [createHttpNode('b', outer)] })
  await app.runForReal()
  await expectError(app, 'b', 'private address')
  expect(inner.calls).toHaveLength(2)
})

test("the server's secret is listed in the consent dialog and sent, and is never exposed to the page", async ({
  app,
  page,
  startMockServer,
}) => {
  const server = await startMockServer(echoRequest, { cors: false })
  process.env.TEST_TOKEN = KEY
  const { url, stop } = await startDagscope('--secret', `TEST_TOKEN=${getHost(server)}`)
  const replies = []
  page.on('response', (reply) => reply.url().endsWith('/api/web') && replies.push(reply.text()))
  try {
    await page.goto(url)
    await app.openPlan({ nodes: [createHttpNode('a', server, { params: { auth: { secret: 'TEST_TOKEN' } } })] })
    await page.getByRole('radio', { name: 'Real' }).check()
    await app.getButton('Run').click()
    await expect(page.getByRole('dialog')).toContainText(`TEST_TOKENis sent to${getHost(server)}`)
    await app.getButton('Allow and run').click()
    await app.expectRun('done')
    expect(server.calls[0].headers.authorization).toBe(`Bearer ${KEY}`)
    const receivedText = (await Promise.all(replies)).join() + (await app.downloadText('run'))
    expect(receivedText).toContain('[secret TEST_TOKEN]')
    expect(receivedText).not.toContain(KEY)
  } finally {
    stop()
  }
})

withoutServer(
  'with no server, a secret from the settings is sent only to its allowed host',
  async ({ app, page, startMockServer }) => {
    const server = await startMockServer(echoRequest)
    await app.openPlan({ nodes: [createHttpNode('a', server, { params: { auth: { secret: 'TOKEN' } } })] })
    await page.getByRole('radio', { name: 'Real' }).check()
    const expectRunBlocked = async (message) => {
      await app.getButton('Run').click()
      await expect(page.getByRole('dialog')).toContainText(message)
      await app.getButton('Set secrets').click()
    }
    const getDialogField = (label) => page.getByRole('dialog').getByLabel(label, { exact: true })
    await expectRunBlocked('There is no secret TOKEN.')
    await app.getButton('Add a secret').click()
    await getDialogField('Name').fill('TOKEN')
    await getDialogField('Value').fill(KEY)
    await getDialogField('Allowed hosts').fill('api.example.com')
    await app.getButton('Done').click()
    await expectRunBlocked(`may not be sent to ${getHost(server)}`)
    await getDialogField('Allowed hosts').fill(`api.example.com, ${getHost(server)}`)
    await app.getButton('Done').click()
    await app.runForReal()
    await app.expectRun('done')
    expect(server.calls.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`])
    expect(await app.downloadText('run')).not.toContain(KEY)
  },
)

withoutServer(
  'with no server, a redirect, a host computed at run time and missing CORS headers each give a specific error',
  async ({ app, startMockServer }) => {
    const [inner, noCorsServer] = [
      await startMockServer(echoRequest),
      await startMockServer(echoRequest, { cors: false }),
    ]
    const outer = await startMockServer(createRedirectHandler(inner.url))
    await app.openPlan({
      nodes: [
        createHttpNode('moved', outer),
        createHttpNode('closed', noCorsServer, { retry: { max_attempts: 1 } }),
        { id: 'address', type: 'code', params: { source: JSON.stringify(inner.url) } },
        createHttpNode('late', { url: '{{ $.address }}' }),
      ],
    })
    await app.runForReal()
    await expectError(app, 'moved', 'a browser hides the target')
    await expectError(app, 'closed', 'Access-Control-Allow-Origin')
    await expectError(app, 'late', 'may be a private address')
    expect(inner.calls).toEqual([])
  },
)
