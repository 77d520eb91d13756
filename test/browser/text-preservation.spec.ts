import { expect, test } from './app.ts'
import { typeOver } from './keyboard.ts'

const PLAN = `name: Kept
nodes:
  # --- decide ---
  - { id: unused, tool: t }
  - id: pick
    type: branch
    cases: [{ name: long }]
  - id: write
    type: think
    condition: $.pick == 'long'
    params:
      # Keep it short.
      prompt: 'Write it'
  - { id: count, type: code, depends_on: [write], params: { source: upstream.write.length } }
`

test('renames rewrite scripts and conditions, and a deletion or a change of type loses no text', async ({
  app,
  page,
}) => {
  await app.openText(PLAN)
  await expect(page.getByLabel('Title')).toHaveValue('Kept')
  await app.getButton('YAML').click()
  await page.keyboard.press('/')
  await page.keyboard.type('write\n')
  await app.getField('Type').selectOption('code')
  await expect(page.getByRole('textbox', { name: 'The plan as YAML' })).toContainText('return upstream')
  await app.getField('Type').selectOption('think')
  await expect(app.getField('Ask the model')).toHaveValue('Write it')
  expect(await app.downloadText('plan')).toBe(PLAN)

  await app.inspector.getByText('Breakpoints and pin').click()
  await app.inspector.getByRole('checkbox', { name: 'before it' }).check()
  await typeOver(app.getField('Stop only if'), "$.pick == 'long'")
  for (const [id, label, text] of [
    ['write', 'Id', 'draft'],
    ['pick', 'Case 1', 'large'],
  ]) {
    await app.selectNode(id)
    await typeOver(app.getField(label), `${text}\n`)
  }
  await app.selectNode('draft')
  await expect(app.getField('Stop only if')).toHaveValue("$.pick == 'large'")
  await app.selectNode('unused')
  await page.keyboard.press('Delete')
  expect(await app.downloadText('plan')).toBe(
    PLAN.replaceAll('write', 'draft').replaceAll('long', 'large').replace('  - { id: unused, tool: t }\n', ''),
  )
})

test('the text of a dialog persists after Escape, and the prompt persists after a reload', async ({ app, page }) => {
  await app.openPlan({ input: { city: 'Oslo' }, nodes: [{ id: 'a', tool: 't' }] })
  const prompt = page.getByRole('textbox', { name: 'Prompt', exact: true })
  const openers = {
    city: () => app.getButton('Choose an input…').click(),
    'A server’s URL': async () => (await app.getButton('Settings').click(), app.openTab('MCP servers')),
  }
  await typeOver(prompt, 'unsent')
  for (const [label, openDialog] of Object.entries(openers)) {
    const box = page.getByRole('dialog').getByLabel(label)
    await openDialog()
    await typeOver(box, 'typed')
    await page.keyboard.press('Escape')
    await expect(box).toBeHidden()
    await openDialog()
    await expect(box).toHaveValue('typed')
    await page.keyboard.press('Escape')
  }
  await page.reload()
  await expect(prompt).toHaveValue('unsent')
})
