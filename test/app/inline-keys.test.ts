import { expect, test } from 'vitest'
import { createHttpNode } from '../support/mock-server.ts'
import { openEditor } from './support/editor.tsx'
import { waitUntil } from './support/locator.ts'
import { startMockServer } from './support/mock-server.ts'
import { servePlanFile } from './support/page-server.ts'

const KEY = 'dummy0123456789abcdefghijklmnop'

test('a literal API key blocks a run, a file export and a link until it is moved to a secret', async () => {
  const app = await openEditor()
  const server = await startMockServer(({ json, headers, url }) => json({ got: headers.authorization ?? null, url }))
  await app.openPlan({
    input: { token: KEY, city: 'Oslo' },
    nodes: [
      createHttpNode('a', server, { params: { headers: { Authorization: 'Bearer {{ $.input.token }}' } } }),
      createHttpNode('b', server, { params: { url: `${server.url}/b?api_key=${KEY}2&q={{ $.input.city }}` } }),
    ],
  })
  await app.getButton('Run').click()
  await expect(app.alert).toContainText('nothing was run')
  for (const item of ['Save plan as a file', 'Copy a link']) {
    await app.clickMenuItem('Export', item)
    await app.alert.filter({ hasText: 'contains a key' }).getByRole('button', { name: 'Dismiss' }).click()
  }
  await app.getButton('Move keys to Settings').first().click()
  await expect(app.getByText('No problems.')).toBeVisible()
  await app.runForReal()
  await app.expectRun('done')
  expect(server.calls.map(({ url, headers }) => [url, headers.authorization]).toSorted()).toEqual([
    ['/a', `Bearer ${KEY}`],
    [`/b?q=Oslo&api_key=${KEY}2`, undefined],
  ])
  expect((await app.downloadText('plan')) + (await app.downloadText('run'))).not.toContain(KEY)
})

test('a literal API key is not written to the file on disk', async () => {
  const { url, read } = await servePlanFile(
    'nodes:\n  - { id: a, tool: http, params: { url: "https://api.example.com" } }\n',
  )
  const app = await openEditor({ url })
  await app.selectNode('a')
  await app.getField('headers').fill(`x-api-key: ${KEY}`)
  const notice = app.alert.filter({ hasText: 'contains a key' })
  await expect(notice).toBeVisible()
  expect(read()).not.toContain(KEY)
  await notice.getByRole('button', { name: 'Move keys to Settings' }).click()
  await waitUntil(() => expect(read()).toContain('EXAMPLE_KEY'))
})

test('a key in a body is moved to Settings, and is still sent in the body', async () => {
  const app = await openEditor()
  const server = await startMockServer()
  const headers = { 'content-type': 'application/x-www-form-urlencoded' }
  await app.openPlan({
    nodes: [
      createHttpNode('a', server, { params: { body: { api_key: 'dummy-one' } } }),
      createHttpNode('b', server, {
        depends_on: ['a'],
        params: { headers, body: 'client_secret=dummy-two&scope=a%20b' },
      }),
    ],
  })
  await app.clickMenuItem('Export', 'Save plan as a file')
  await app.getButton('Move keys to Settings').first().click()
  await expect(app.getByText('The plan now references')).toBeVisible()
  expect(await app.downloadText('plan')).not.toContain('dummy')
  await app.runForReal()
  await app.expectRun('done')
  expect(server.calls.map(({ body }) => body)).toEqual([
    '{"api_key":"dummy-one"}',
    'scope=a%20b&client_secret=dummy-two',
  ])
})
