import { createHttpNode } from '../support/mock-server.ts'
import { App, expect, test } from './app.ts'

/** Starts a real run of two calls that the test answers, and opens a second tab during the first. */
async function startRunWithSecondTab({ app, context, startMockServer }) {
  const responders = []
  const server = await startMockServer(({ json }) => responders.push(json))
  await app.openPlan({
    nodes: [createHttpNode('first', server), createHttpNode('second', server, { depends_on: ['first'] })],
  })
  await app.runForReal()
  const respond = async (index) => {
    await expect.poll(() => responders.length).toBe(index + 1)
    responders[index]({})
  }
  const other = new App(await context.newPage())
  await other.page.goto(app.page.url())
  await other.expectNodes({ first: 'running' })
  return { other, server, respond }
}

test('a run becomes resumable when the tab that hosts it closes', async ({ app, context, startMockServer }) => {
  const { other, server, respond } = await startRunWithSecondTab({ app, context, startMockServer })
  await respond(0)
  await expect.poll(() => server.calls.length).toBe(2)
  await app.page.close()
  await expect(other.page.locator('[data-run-status]')).toContainText('Interrupted')
  await other.getButton('Resume').click()
  await other.getButton('Allow and run').click()
  await respond(2)
  await other.expectRun('done')
  expect(server.calls.map(({ url }) => url)).toEqual(['/first', '/second', '/second'])
})
