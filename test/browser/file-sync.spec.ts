import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createHttpNode } from '../support/mock-server.ts'
import { App, expect, startDagscopeOnPort, test as base } from './app.ts'

const createPlan = (name, tool = 'orders') => `# Kept\nname: ${name}\nnodes:\n  - { id: fetch, tool: ${tool} }\n`

const test = base.extend({
  /** Runs `dagscope open` on a plan file. A restart reuses the port. */
  // oxlint-disable-next-line no-empty-pattern
  async cli({}, provide, { outputDir }) {
    mkdirSync(outputDir, { recursive: true })
    const path = `${outputDir}/plan.yaml`
    let server
    const start = async (file = path) =>
      (server = await startDagscopeOnPort(server ? new URL(server.url).port : '0', file)).url
    const write = (content) => writeFileSync(path, content)
    write(createPlan('A'))
    await provide({ path, start, write, stop: () => server.stop(), read: () => readFileSync(path, 'utf8') })
    await server.stop()
  },
})

async function openTab(context, url) {
  const app = new App(await context.newPage())
  await app.page.goto(url)
  await app.getButton('Library').waitFor()
  return app
}

async function appendToTitle({ page }, text) {
  await page.getByLabel('Title').press('End')
  await page.keyboard.type(text)
}

const getSavedLabel = ({ page }) => page.getByTitle('Saved to plan.yaml as you edit')

async function expectWarning(app, text) {
  await expect(app.page.getByRole('alert')).toContainText(text)
  await expect(getSavedLabel(app)).toHaveCount(0)
}

async function expectSaved(app, cli, text) {
  await expect.poll(cli.read).toBe(text)
  await expect(getSavedLabel(app)).toBeVisible()
  await expect(app.page.getByRole('alert')).toHaveCount(0)
}

test("a second tab opened from the address bar's URL saves the file and sends requests through the server", async ({
  context,
  cli,
  startMockServer,
}) => {
  const first = await openTab(context, await cli.start())
  const second = await openTab(context, first.page.url())
  let name = 'A'
  for (const [writer, reader] of [
    [second, first],
    [first, second],
    [second, first],
  ]) {
    await appendToTitle(writer, 'bc')
    await expectSaved(writer, cli, createPlan((name += 'bc')))
    await expect(reader.page.getByLabel('Title')).toHaveValue(name)
  }
  await first.getButton('Library').click()
  await expect(first.page.getByRole('menuitem', { name: /plan\.yaml/ })).toHaveCount(1)

  const server = await startMockServer(({ json }) => json({}), { cors: false })
  await second.openPlan({ nodes: [createHttpNode('call', server)] })
  await second.runForReal()
  await second.expectRun('done')
})

test('a tab saves again after a restart, but never to another file', async ({ context, cli }) => {
  const app = await openTab(context, await cli.start())
  await cli.stop()
  await appendToTitle(app, 'b')
  await expectWarning(app, 'has stopped or restarted')

  const otherPath = `${cli.path}.other.yaml`
  writeFileSync(otherPath, createPlan('A'))
  await openTab(context, await cli.start(otherPath))
  await expectWarning(app, 'was restarted without')
  await cli.stop()

  await openTab(context, await cli.start())
  await expectSaved(app, cli, createPlan('Ab'))
  expect(readFileSync(otherPath, 'utf8')).toBe(createPlan('A'))
})

test('text that does not parse is marked as not saved', async ({ context, cli }) => {
  const app = await openTab(context, await cli.start())
  await app.getButton('YAML').click()
  await app.page.locator('.cm-content').press('Control+End')
  await app.page.keyboard.type('}')
  await expect(app.page.getByTitle('Not saved to plan.yaml')).toBeVisible()
  await app.page.keyboard.press('Backspace')
  await expectSaved(app, cli, createPlan('A'))
})

test('a file in UTF-8 with CRLF keeps its bytes outside the edit', async ({ context, cli }) => {
  const encode = (text) => Buffer.from(text.replaceAll('\n', '\r\n'))
  cli.write(encode(createPlan('Tee')))
  const app = await openTab(context, await cli.start())
  await appendToTitle(app, 'ä')
  await expect.poll(() => readFileSync(cli.path)).toEqual(encode(createPlan('Teeä')))
  cli.write(encode(createPlan('Teeä', 'sales')))
  await expect(app.getNode('fetch')).toContainText('sales')
  await app.getButton('YAML').click()
  await app.page.locator('.cm-content').press('Control+End')
  await app.page.keyboard.type('# End')
  await expect.poll(() => readFileSync(cli.path)).toEqual(encode(`${createPlan('Teeä', 'sales')}# End`))
})

test('an edit that exceeded the storage quota is stored once there is space', async ({
  app,
  page,
  context,
  siteUrl,
}) => {
  const devtools = await context.newCDPSession(page)
  const { origin } = new URL(siteUrl)
  await devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 })
  await app.openText(createPlan('Large') + `# ${crypto.getRandomValues(new Uint8Array(60_000)).toBase64()}\n`)
  await expect(page.getByRole('alert')).toContainText('storage is full')
  await app.clickMenuItem('Library', 'broken')
  await expect(page.getByRole('alert')).toContainText('storage is full')
  await devtools.send('Storage.overrideQuotaForOrigin', { origin })
  await expect(page.getByRole('alert')).toHaveCount(0)
  await expect((await openTab(context, siteUrl)).page.getByLabel('Title')).toHaveValue('Large')
})
