import { defineTool, run } from '../../src/index.ts'
import { App, expect, startDagscope, test } from './app.ts'

function createDeferredTool() {
  let open
  const opened = new Promise((resolve) => (open = resolve))
  return { open, tool: defineTool({ run: () => opened }) }
}

const PLAN = {
  name: 'From my program',
  nodes: [
    { id: 'first', tool: 'quick' },
    { id: 'second', tool: 'slow', depends_on: ['first'] },
    { id: 'leave', type: 'approval', params: { message: 'Go on?' }, depends_on: ['first'] },
  ],
}

let server
test.beforeEach(async () => void (server = await startDagscope()))
test.afterEach(() => server.stop())

function startRun(page = server.url) {
  const [slow, approval] = [createDeferredTool(), createDeferredTool()]
  const handle = run(PLAN, { page, tools: { quick: () => '北京', slow: slow.tool }, ask: approval.tool.run })
  return { handle, finish: () => (slow.open(2), approval.open({ yes: true }), handle.sent) }
}

test("a program's run is shown live, with unsupported controls disabled, and stays in the history", async ({
  page,
}) => {
  const app = new App(page)
  await page.goto(server.url)
  const { finish } = startRun()
  await app.expectNodes({ first: 'done', second: 'running', leave: 'running' })
  await app.expectRun('running')
  await expect(page.getByText('From a program', { exact: true })).toBeVisible()
  await expect(app.getButton('Live')).toBeVisible()
  for (const name of ['Resume', 'Approve']) await expect(app.getButton(name)).toHaveCount(0)
  for (const name of ['Pause', 'Stop', 'Fork']) await expect(app.getButton(name)).toBeDisabled()

  await page.reload()
  await app.expectNodes({ second: 'running' })
  await finish()
  await app.expectRun('done')
  await expect(app.getButton('Live')).toHaveCount(0)

  await app.clickMenuItem('Library', 'New plan')
  await app.getButton('Edit').waitFor({ state: 'detached' })
  await page.route('**/api/**', (route) => route.abort())
  await page.getByRole('button', { name: /From my program/ }).click()
  await app.selectNode('first')
  await expect(app.inspector).toContainText('北京')
})

test('two tabs store a run once, and a deleted run is not restored', async ({ page, context }) => {
  const tabs = [page, await context.newPage()].map((tab) => new App(tab))
  for (const tab of tabs) await tab.page.goto(server.url)
  const { handle, finish } = startRun()
  for (const tab of tabs) await tab.expectNodes({ second: 'running' })
  await finish()
  for (const tab of tabs) await tab.expectRun('done')
  await page.reload()
  expect((await tabs[0].downloadText('run')).trim().split('\n')).toHaveLength(handle.log.events.length + 1)

  await tabs[0].getButton('Delete from history').click()
  await expect(page.getByText('The run was deleted.')).toBeVisible()
  await page.reload()
  await run({ name: 'Later', nodes: [{ id: 'a', tool: 't' }] }, { page: server.url, simulate: true }).sent
  await tabs[0].expectNodes({ a: 'done' })
  await expect(page.locator('.run-list li')).toHaveCount(1)
})

test('a run that arrives while the user types does not replace the canvas content', async ({ page }) => {
  const app = new App(page)
  await page.goto(server.url)
  await page.getByRole('textbox', { name: 'Prompt', exact: true }).fill('half a thought')
  await startRun().finish()
  await expect(page.getByText('A run was received')).toBeVisible()
  await app.expectRun('idle')
  await app.getButton('Show').click()
  await app.expectRun('done')
})
