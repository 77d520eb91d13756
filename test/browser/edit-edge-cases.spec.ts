import { expect, test } from './app.ts'

const getYamlEditor = (page) => page.getByRole('textbox', { name: 'The plan as YAML' })

async function replaceYaml(page, text) {
  await getYamlEditor(page).click()
  await page.keyboard.press('Control+a')
  await page.keyboard.insertText(text)
}

test('malformed drafts are rendered and can be inspected', async ({ app, page }) => {
  await app.getButton('YAML').click()
  for (const [id, text] of Object.entries({
    '#1': 'nodes: [hello, 3, null, [1]]',
    a: 'layout: 5\nnodes: [{ id: a, name: {}, params: text, retry: 3, simulate: 3, race_group: {} }]',
    b: 'agents: { x: null }\nsettings: 3\nnodes: [{ id: b, type: group, nodes: 3 }]',
    constructor: 'nodes: [{ id: __proto__, tool: t }, { id: constructor, tool: t, depends_on: [__proto__] }]',
    c: 'layout: { c: { x: 1e300, y: 1e300 } }\nnodes: [{ id: c }, { id: d, depends_on: [c] }, { id: e, depends_on: [c] }]',
  })) {
    await replaceYaml(page, text)
    await app.getButton('Fit to view').click()
    await app.selectNode(id)
    await expect(page.locator('.error-fallback')).toHaveCount(0)
  }
})

test('a component that fails to load does not break the page or the export', async ({ app, page }) => {
  await page.route('**/SettingsDialog*', (route) => route.abort())
  await app.getButton('Settings').click()
  await expect(page.getByRole('alert')).toContainText('Your plan is not lost')
  expect(await app.downloadNodes()).toHaveLength(9)
})

test("a large plan's YAML and forms stay in sync, and Run and a reload include the last keystroke", async ({
  app,
  page,
}) => {
  await app.openText(`nodes:\n${Array.from({ length: 60 }, (_, index) => `  - id: n${index}\n    tool: t\n`).join('')}`)
  await expect(app.getNode('n0')).toBeAttached()
  await app.getButton('YAML').click()
  await page.getByLabel('Title').pressSequentially('ned')
  await getYamlEditor(page).click()
  await page.keyboard.press('Control+Home')
  await page.keyboard.insertText('goal: first\n')
  await page.keyboard.press('Control+Enter')
  await expect(page.locator('[data-run-status]')).toContainText('Simulated')
  expect(JSON.parse((await app.downloadText('run')).split('\n')[0]).plan).toMatchObject({
    goal: 'first',
    name: expect.stringContaining('ned'),
  })
  await getYamlEditor(page).click()
  await page.keyboard.press('Control+Home')
  await page.keyboard.insertText('# last\n')
  await page.reload()
  expect(await app.downloadText('plan')).toContain('# last\n')
})
