import { readFileSync } from 'node:fs'
import { expect, test } from './app.ts'

const corpus = process.env.DAGSCOPE_CORPUS

test('a 327-task DAGBench graph simulates in its critical-path duration, and replays', async ({ app, page }) => {
  test.skip(!corpus, 'Set DAGSCOPE_CORPUS to the folder of third-party data.')
  const { tasks, dependencies } = JSON.parse(
    readFileSync(`${corpus}/dagbench/gpt2-tensor-sh12-prefill.json`, 'utf8'),
  ).task_graph
  const nodes = tasks.map(({ name, cost }) => ({ id: name, tool: 'task', simulate: { latency: `${cost}ms` } }))
  await app.openPlan({
    settings: { concurrency: tasks.length },
    nodes,
    edges: dependencies.map(({ source, target }) => ({ source, target })),
  })
  await app.runSimulation('done')
  await expect(page.locator('[data-status=done]')).toHaveCount(327)
  expect(Number(await app.timeline.getAttribute('max'))).toBeCloseTo(983.72, 2)
  await app.seekTimeline(0)
  await expect(page.locator('[data-status=pending]')).toHaveCount(326)
  await app.setSpeed('1×')
  await app.getButton('Play').click()
  await expect(page.locator('[data-status=done]')).toHaveCount(327)
})

test('a graph too large to render in full is shown as an overview, and a node is selected from the Gantt chart', async ({
  app,
  page,
}) => {
  const nodes = Array.from({ length: 3000 }, (_, index) => ({
    id: `n${index}`,
    tool: 't',
    depends_on: index < 50 ? [] : [`n${index - 50}`],
  }))
  await app.openPlan({ nodes })
  await app.runSimulation('done')
  await expect(page.locator('canvas.overview')).toBeVisible()
  await page.getByRole('button', { name: /^n2\b/ }).click()
  await app.expectNodes({ n2: 'done' })
  expect(await page.locator('[data-node-id]').count()).toBeLessThan(400)
})

test('a 10 MB output can be searched, and downloaded in full', async ({ app, page, startMockServer }) => {
  const rows = Array.from({ length: 100_000 }, (_, index) => ({ index, text: `row ${index} ${'.'.repeat(75)}` }))
  const server = await startMockServer(({ json }) => json(rows))
  await app.openPlan({ nodes: [{ id: 'big', tool: 'http', params: { url: server.url } }] })
  await app.runForReal()
  await app.expectRun('done')
  await app.selectNode('big')
  const output = app.inspector.locator('details', { hasText: /^Output/ })
  await output.getByRole('searchbox').fill('row 99999 ')
  await expect(output).toContainText('Matches: 1')
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  await output.getByRole('button', { name: 'Copy path' }).last().click()
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('$.big.body[99999].text')
  const download = page.waitForEvent('download')
  await output.getByRole('button', { name: 'Download' }).click()
  expect(JSON.parse(readFileSync(await (await download).path(), 'utf8')).body.at(-1)).toEqual(rows.at(-1))
})
