import { expect, test } from './app.ts'
import { typeOver } from './keyboard.ts'

test('nodes are added, connected, configured, laid out and deleted, and persist across a reload', async ({
  app,
  page,
}) => {
  await app.clickMenuItem('Library', 'New plan')
  await expect(page.getByText('An empty plan')).toBeVisible()
  await app.addNode('Tool')
  await typeOver(app.getField('Id'), 'toString')
  await app.getField('Id').press('Enter')
  await typeOver(app.getField('Tool'), 'lookup')
  await app.addNode('Think')
  await typeOver(app.getField('Ask the model'), 'Explain')
  await app.addNode('Aggregate')
  await app.connectNodes('toString', 'think')
  await app.getField('Add a dependency').selectOption('think')
  await app.getButton('Tidy layout').click()
  await expect
    .poll(async () => (await app.getNode('think').boundingBox()).x - (await app.getNode('toString').boundingBox()).x)
    .toBeGreaterThan(200)

  await app.selectNode('aggregate')
  await page.keyboard.press('Delete')
  await expect(app.getNode('aggregate')).toHaveCount(0)
  await page.keyboard.press('Control+z')
  await expect(app.getEdge('think', 'aggregate')).toHaveCount(1)
  await page.keyboard.press('Control+Shift+z')
  const expected = [
    { id: 'toString', tool: 'lookup' },
    { id: 'think', type: 'think', params: { prompt: 'Explain' }, depends_on: ['toString'] },
  ]
  expect(await app.downloadNodes()).toEqual(expected)
  await page.reload()
  expect(await app.downloadNodes()).toEqual(expected)
  await app.runSimulation('done')
})

test('dragging a node moves only that node, as one undo step', async ({ app, page }) => {
  const [before, other] = [await app.getNode('heat').boundingBox(), await app.getNode('book').boundingBox()]
  await page.mouse.move(before.x + 60, before.y + 12)
  await page.mouse.down()
  await page.mouse.move(before.x + 160, before.y - 60, { steps: 20 })
  await page.mouse.up()
  expect((await app.getNode('heat').boundingBox()).x).toBeGreaterThan(before.x + 80)
  expect(await app.getNode('book').boundingBox()).toEqual(other)
  await app.getButton('Undo').click()
  await expect.poll(() => app.getNode('heat').boundingBox()).toEqual(before)
})

test('edges from a branch write its conditions, and two cases into one node set `join: any`', async ({ app, page }) => {
  const cases = [{ name: 'hot', when: '$.input.temp > 30' }, { name: 'mild' }]
  const nodes = [{ id: 'route', type: 'branch', cases }, ...['shade', 'walk', 'end'].map((id) => ({ id, tool: 't' }))]
  const layout = { route: { x: 0, y: 60 }, shade: { x: 300, y: 0 }, walk: { x: 300, y: 120 }, end: { x: 600, y: 60 } }
  await app.openPlan({ input: { temp: 12 }, nodes, layout })
  for (const [from, to] of [
    ['route', 'shade'],
    ['route', 'walk'],
    ['shade', 'end'],
    ['walk', 'end'],
  ])
    await app.connectNodes(from, to)
  await expect(page.locator('.edge-label')).toHaveText(['hot', 'mild'])
  await app.runSimulation('done')
  await app.expectNodes({ shade: 'skipped', walk: 'done', end: 'done' })
})
