import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import AxeBuilder from '@axe-core/playwright'
import { createExportRequest, createSpan } from '../traces/support.ts'
import { createMockNode } from '../support/mock-server.ts'
import { App, expect, startDagscope, test } from './app.ts'

const XSS_PAYLOAD = '</script><img src=x onerror="alert(1)"><!-- \u0007 &amp; $& ]]>'
const readFixture = (name) => readFileSync(`test/plans/${name}`, 'utf8')
const createTaskBenchLine = (request, ...nodes) =>
  JSON.stringify({ user_request: request, task_nodes: nodes.map(([task, ...args]) => ({ task, arguments: args })) })

async function exportFile(app, item) {
  const download = app.page.waitForEvent('download')
  await app.clickMenuItem('Export', item)
  const path = join(mkdtempSync(join(tmpdir(), 'dagscope-')), (await download).suggestedFilename())
  await (await download).saveAs(path)
  return path
}

async function simulateXssPlan(app) {
  const failing = { name: XSS_PAYLOAD, simulate: { attempts: [{ error: XSS_PAYLOAD }] } }
  const nodes = [
    createMockNode('a', { simulate: { output: XSS_PAYLOAD } }),
    createMockNode('b', { depends_on: ['a'], ...failing }),
  ]
  await app.openPlan({ nodes: [...nodes, createMockNode('c', { depends_on: ['b'] })] })
  await app.runSimulation('failed')
}

test('a large file of plans or traces is read in a worker that is terminated after use', async ({ app, page }) => {
  const countFileWorkers = () => page.workers().filter((worker) => worker.url().includes('file.worker')).length
  const plans = Array.from({ length: 900 }, (_, index) => createTaskBenchLine(`Job ${index}`, [`Tool${index}`]))
  await app.openText(plans.join('\n'), 'plans.jsonl')
  const dialog = page.getByRole('dialog')
  await dialog.getByRole('textbox').fill('job 899')
  await expect(dialog.locator('.status').last()).toHaveText('Valid')
  await dialog.getByRole('button', { name: /Job 899/ }).click()
  await expect(app.getNode('tool899')).toBeVisible()
  expect(countFileWorkers()).toBe(1)

  const long = Array.from({ length: 400 }, (_, index) => createSpan(index + 1, 'step', index, index + 1))
  const short = createSpan(999, 'lonely', 0, 5, { traceId: 'cd'.repeat(16) })
  await app.openText(JSON.stringify(createExportRequest([...long, short])), 'traces.json')
  await dialog.getByRole('button', { name: /lonely/ }).click()
  await app.expectNodes({ lonely: 'done' })
  await app.clickMenuItem('Library', 'Choose another')
  await dialog.getByRole('button', { name: /400 spans/ }).click()
  await expect(page.locator('[data-status=done]')).toHaveCount(400)

  await app.openPlan({ goal: 'Long. '.repeat(10_000), nodes: [createMockNode('only')] })
  await expect.poll(countFileWorkers).toBe(1)
})

test('an imported file is not overwritten when its plan is edited', async ({ page }) => {
  const path = join(mkdtempSync(join(tmpdir(), 'dagscope-')), 'plan.txt')
  writeFileSync(path, readFixture('rewoo.txt'))
  const { url, stop } = await startDagscope(path)
  try {
    const app = new App(page)
    await page.goto(url)
    await expect(app.getNode('E3')).toBeVisible()
    await page.getByLabel('Title').fill('Edited')
    // The run takes longer than the autosave delay.
    await app.getButton('Run').click()
    await app.expectRun('done')
    expect(readFileSync(path, 'utf8')).toBe(readFixture('rewoo.txt'))
  } finally {
    stop()
  }
})

test('exported images include off-screen nodes, and labels are escaped', async ({ app, page }) => {
  await simulateXssPlan(app)
  const svg = readFileSync(await exportFile(app, 'Export as SVG'), 'utf8')
  const png = readFileSync(await exportFile(app, 'Export as PNG'))
  expect(svg).not.toMatch(/<(script|img|foreignObject)|var\(/)
  expect(svg).toMatch(/Simulated.*Done.*&lt;\/script&gt;.*Failed.*Skipped/)
  expect(png.readUInt32BE(16)).toBe(2 * Number(/width="(\d+)"/.exec(svg)[1]))

  const chain = Array.from({ length: 400 }, (_, index) =>
    createMockNode(`n${index}`, index ? { depends_on: [`n${index - 1}`] } : {}),
  )
  await app.openPlan({ name: 'Long', nodes: chain })
  expect(readFileSync(await exportFile(app, 'Export as SVG'), 'utf8').match(/data-node-id/g)).toHaveLength(400)
  await exportFile(app, 'Export as PNG')
  await expect(page.getByText('too large for a sharp PNG')).toBeVisible()
})

test('an HTML replay opens from a file offline, seeks, and shows a node in the inspector', async ({ app, browser }) => {
  await simulateXssPlan(app)
  const replayUrl = pathToFileURL(await exportFile(app, 'Export run as an HTML replay')).href
  const context = await browser.newContext({ offline: true })
  const page = await context.newPage()
  const unexpectedEvents = []
  page.on('request', (request) => request.url() !== replayUrl && unexpectedEvents.push(request.url()))
  page.on('pageerror', (error) => unexpectedEvents.push(error.message))
  page.on('console', (message) => unexpectedEvents.push(message.text()))
  await page.goto(replayUrl)
  const replay = new App(page)
  await replay.expectNodes({ a: 'done', b: 'failed', c: 'skipped' })
  await replay.selectNode('a')
  await expect(replay.inspector).toContainText('</script><img src=x')
  await replay.seekTimeline(150)
  await replay.expectNodes({ a: 'done', b: 'running', c: 'pending' })
  await replay.getButton('Play').click()
  await replay.expectRun('failed')
  for (const name of ['Edit', 'Fork', 'Add node', 'Try it alone']) await expect(replay.getButton(name)).toBeHidden()
  await expect(page).toHaveTitle('Under test · dagscope')
  expect(unexpectedEvents).toEqual([])
  const { violations } = await new AxeBuilder({ page }).analyze()
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([])
  await context.close()
})
