import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { App, expect, startDagscope, test } from './app.ts'
import { typeOver } from './keyboard.ts'

const COMMENTED = `# The weekly job
name: Weekly
nodes:
  # Slow on Mondays
  - id: fetch
    tool: orders   # the old API
    simulate: { output: { total: 7, rows: [] } }

  - { id: report, tool: write, depends_on: [fetch] }
layout:
  fetch: { x: 0, y: 0 }
  report: { x: 600, y: 0 }
`

async function openCommented(app) {
  await app.openText(COMMENTED)
  await app.expectNodes({ fetch: 'pending' })
}

async function selectMany(app, ...ids) {
  await app.selectNode(ids[0])
  for (const id of ids.slice(1))
    await app
      .getNode(id)
      .locator('.card-name')
      .click({ modifiers: ['Control'] })
}

async function dragTo(page, from, to) {
  await page.mouse.move(from.x, from.y)
  await page.mouse.down()
  await page.mouse.move(to.x, to.y, { steps: 12 })
  await page.mouse.up()
}

async function getCenter(locator) {
  const { x, y, width, height } = await locator.boundingBox()
  return { x: x + width / 2, y: y + height / 2 }
}

test.use({ permissions: ['clipboard-read', 'clipboard-write'] })

test('the YAML and the canvas stay in sync in both directions, comments are preserved, and undo restores the text', async ({
  app,
  page,
}) => {
  await openCommented(app)
  await app.getButton('YAML').click()
  const editor = page.getByRole('textbox', { name: 'The plan as YAML' })
  await app.selectNode('fetch')
  await typeOver(app.getField('Id'), 'load')
  await app.getField('Id').press('Enter')
  await expect(editor).toContainText('depends_on: [load]')
  expect(await app.downloadText('plan')).toBe(COMMENTED.replaceAll('fetch', 'load'))

  await editor.getByText('# Slow on Mondays').click()
  await page.keyboard.press('End')
  await page.keyboard.insertText('\n  - { id: extra, tool: t')
  await expect(page.getByText('The text does not parse')).toBeVisible()
  await expect(page.locator('.cm-lint-marker-error')).toHaveCount(1)
  await expect(page.locator('[data-node-id]')).toHaveCount(2)
  await page.reload()
  await app.getButton('YAML').click()
  await editor.getByText('extra').click()
  await page.keyboard.press('End')
  await page.keyboard.type(', on_f')
  await page.getByRole('option', { name: 'on_failure' }).click()
  await page.keyboard.insertText('continue }')
  await expect(app.getNode('extra')).toContainText('on failure: continue')

  await openCommented(app)
  await app.addNode('Think')
  await app.selectNode('report')
  await page.keyboard.press('Delete')
  for (let count = 0; count < 2; count++) await app.getButton('Undo').click()
  expect(await app.downloadText('plan')).toBe(COMMENTED)
})

test('dragging from a handle to empty canvas adds a connected node, and a node dropped on an edge is inserted', async ({
  app,
  page,
}) => {
  await openCommented(app)
  const initialBox = await app.getNode('report').boundingBox()
  await app.getNode('fetch').hover()
  const handle = await getCenter(app.getNode('fetch').locator('.source'))
  await dragTo(page, handle, { x: handle.x + 80, y: handle.y + 130 })
  await app.chooseCommand('Think')
  await expect(app.getEdge('fetch', 'think')).toHaveCount(1)

  await page
    .getByRole('navigation')
    .getByRole('button', { name: 'Code' })
    .dragTo(page.locator('.react-flow__pane'), { targetPosition: { x: 400, y: 110 } })
  await dragTo(page, await getCenter(app.getNode('code')), { x: (handle.x + initialBox.x) / 2, y: handle.y })
  const [, report, , code] = await app.downloadNodes()
  expect([code.depends_on, report.depends_on]).toEqual([['fetch'], ['code']])
  expect(await app.getNode('report').boundingBox()).toEqual(initialBox)
})

test('an edge that creates a cycle offers a bounded loop, and an edge can be made soft', async ({ app, page }) => {
  await openCommented(app)
  await app.getEdge('fetch', 'report').dispatchEvent('click')
  await app.inspector.getByRole('combobox').selectOption('soft')
  await expect(app.getEdge('fetch', 'report').locator('.soft')).toHaveCount(1)
  await app.connectNodes('report', 'fetch')
  await page.getByRole('status').getByRole('button', { name: 'Turn it into a loop' }).click()
  await app.runSimulation('done')
})

test('pasted nodes keep their mutual edges, also in another tab, and share no state with the originals', async ({
  app,
  page,
  context,
  siteUrl,
}) => {
  const nodes = [
    { id: 'a', tool: 't', retry: { max_attempts: 2 } },
    { id: 'b', tool: 't', depends_on: ['a'], params: { v: '{{ $.a.x }}' } },
  ]
  await app.openPlan({ nodes })
  await selectMany(app, 'a', 'b')
  await page.keyboard.press('Control+c')
  await page.keyboard.press('Control+v')
  await app.selectNode('a_2')
  await page.keyboard.press('Escape')
  await app.selectNode('a_2')
  await typeOver(app.getField('Attempts'), '9')
  expect(await app.downloadNodes()).toEqual([
    ...nodes,
    { id: 'a_2', tool: 't', retry: { max_attempts: 9 } },
    { id: 'b_2', tool: 't', depends_on: ['a_2'], params: { v: '{{ $.a_2.x }}' } },
  ])

  const other = new App(await context.newPage())
  await other.page.goto(siteUrl)
  await other.clickMenuItem('Library', 'New plan')
  await other.page.getByText('An empty plan').waitFor()
  await other.page.keyboard.press('Control+v')
  await expect(other.getEdge('a', 'b')).toHaveCount(1)
})

test('a plan is built and run with only the keyboard', async ({ app, page }) => {
  const pressKeys = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  await app.expectNodes({ web: 'pending' })
  await pressKeys('Control+k')
  await app.chooseCommand('new plan')
  await page.getByText('An empty plan').waitFor()
  for (const kind of ['code', 'think']) {
    await pressKeys('n')
    await app.chooseCommand(kind)
  }
  await pressKeys('/')
  await app.chooseCommand('code')
  await pressKeys('e')
  await page.keyboard.type('Start here')
  await pressKeys('Escape', 'Control+Enter')
  await app.expectRun('done')
  expect(await app.downloadNodes()).toMatchObject([
    { id: 'code', name: 'Start here' },
    { id: 'think', depends_on: ['code'] },
  ])
})

test('IME composition is never interrupted, and its Enter key submits nothing', async ({ app, page, context }) => {
  const devtools = await context.newCDPSession(page)
  const composeText = async (box) => {
    await typeOver(box, '')
    for (const text of ['t', 'ti', 'tian', 'tianq', 'tianqi'])
      await devtools.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length })
    await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 })
    await devtools.send('Input.insertText', { text: '天气' })
    await expect(box).toHaveValue('天气')
    await expect(box).toBeFocused()
  }
  await app.selectNode('heat')
  for (const box of [
    app.getField('Ask the model'),
    app.getField('Name'),
    page.getByRole('textbox', { name: 'Prompt', exact: true }),
  ])
    await composeText(box)
  expect((await app.downloadNodes()).find(({ id }) => id === 'heat')).toMatchObject({
    name: '天气',
    params: { prompt: '天气' },
  })
})

test('saved inputs run as a batch with a result table, and shortcuts in the form affect only its text', async ({
  app,
  page,
}) => {
  const route = { id: 'route', type: 'branch', cases: [{ name: 'hot', when: '$.input.temp > 30' }, { name: 'mild' }] }
  await app.openPlan({ input: { temp: 12 }, nodes: [route] })
  await app.selectNode('route')
  await typeOver(app.getField('Name'), 'Renamed')
  await app.getButton('Choose an input…').click()
  const box = page.getByRole('dialog').getByLabel('temp')
  await app.getButton('Save this input').click()
  await typeOver(box, '9007199254740993')
  await expect(page.getByRole('dialog')).toContainText('Quote it')
  for (const key of ['Control+z', 'Control+z', 'Control+c']) await box.press(key)
  await expect(app.getNode('route')).toContainText('Renamed')
  await typeOver(box, '35')
  await app.getButton('Save this input').click()
  await app.getButton('Run all saved inputs').click()
  await expect(page.getByRole('row', { name: /temp: 35/ })).toContainText('route: hot')
  await page
    .getByRole('row', { name: /temp: 12.*route: mild/ })
    .getByRole('button', { name: 'Done' })
    .click()
  await expect(app.getNode('route')).toContainText('mild')
})

test('a link encodes the plan with its comments and opens without running it, and a truncated link shows an error', async ({
  app,
  page,
  browser,
}) => {
  await openCommented(app)
  await app.clickMenuItem('Export', 'Copy a link')
  await page.getByText('The link is copied').waitFor()
  const link = await page.evaluate(() => navigator.clipboard.readText())
  const other = new App(await (await browser.newContext()).newPage())
  await other.page.goto(link)
  await other.expectRun('idle')
  expect(await other.downloadText('plan')).toBe(COMMENTED)
  await other.page.goto(link.slice(0, -20))
  await expect(other.page.getByRole('alert')).toContainText('truncated')
})

test('dagscope open watches the file and saves to it, but never overwrites a newer version', async ({ page }) => {
  const file = join(mkdtempSync(join(tmpdir(), 'dagscope-')), 'plan.yaml')
  const readPlanFile = () => readFileSync(file, 'utf8')
  writeFileSync(file, COMMENTED)
  const { url, stop } = await startDagscope(file)
  try {
    const app = new App(page)
    await page.goto(url)
    await app.selectNode('fetch')
    await typeOver(app.getField('Tool'), 'sales')
    await expect.poll(readPlanFile).toBe(COMMENTED.replace('orders', 'sales'))
    await page.reload()
    await app.selectNode('fetch')
    writeFileSync(file, COMMENTED.replace('write', 'print'))
    await expect(app.getNode('report')).toContainText('print')

    const newer = COMMENTED.replace('write', 'mail')
    await page.route('**/api/file', (route) => {
      if (route.request().method() === 'PUT') writeFileSync(file, newer)
      return route.continue()
    })
    await typeOver(app.getField('Tool'), 'stale')
    await expect(page.getByText('has changed on disk')).toBeVisible()
    expect(readPlanFile()).toBe(newer)
  } finally {
    stop()
  }
})

test('when storage is full, an edit shows an error, the last saved version is kept, and the plan can be exported', async ({
  app,
  page,
  context,
  siteUrl,
}) => {
  const devtools = await context.newCDPSession(page)
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(siteUrl).origin, quotaSize: 100_000 })
  await openCommented(app)
  const randomText = Array.from(crypto.getRandomValues(new Uint32Array(16_000)), (part) => part.toString(36)).join('')
  await app.getField('Goal').fill(randomText + [...randomText].toReversed().join(''))
  await expect(page.getByRole('alert')).toContainText('storage is full')
  expect(await app.downloadText('plan')).toContain(randomText)
  const other = new App(await context.newPage())
  await other.page.goto(siteUrl)
  expect(await other.downloadText('plan')).toBe(COMMENTED)
})

test('present mode hides the panels and skips idle time, and a what-if button selects a case or fails a node', async ({
  app,
  page,
}) => {
  const nodes = [
    { id: 'slow', tool: 't', simulate: { latency: '9m' } },
    { id: 'route', type: 'branch', depends_on: ['slow'], cases: [{ name: 'yes', when: '$.slow' }, { name: 'no' }] },
    { id: 'other', tool: 't', condition: "$.route == 'no'" },
  ]
  await app.openPlan({ nodes })
  await app.getButton('Present').click()
  await expect(app.inspector).toBeHidden()
  await app.getButton('Run').click()
  await app.expectNodes({ slow: 'done', other: 'skipped' })
  await page.keyboard.press('Escape')
  await app.setSpeed('Max')
  await app.getButton('Fit to view').click()
  await app.selectNode('route')
  await app.getButton('What if it is “no”?').click()
  await app.expectNodes({ other: 'done' })
  await app.selectNode('other')
  await app.getButton('What if it fails?').click()
  await app.expectRun('failed')
  expect(await app.downloadNodes()).toEqual(nodes)
})
