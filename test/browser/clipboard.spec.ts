import { readFileSync } from 'node:fs'
import { createMockNode } from '../support/mock-server.ts'
import { expect, test } from './app.ts'
import { pasteText, typeOver } from './keyboard.ts'

const COMMENTED = readFileSync('test/cases/commented-25.yaml', 'utf8')
const BARE_NODES = '# top\r\nnodes:\r\n  - id: a #\ttab\r\n    tool: t\n  - { id: b, tool: t, deps: [a] }'

async function focusYaml(app) {
  await app.getButton('YAML').click()
  const editor = app.page.getByRole('textbox', { name: 'The plan as YAML' })
  await editor.click()
  return editor
}

const getPositions = (page) =>
  page.locator('.react-flow__node-card').evaluateAll((cards) => cards.map(({ style }) => style.transform))

test('pasting over all of the YAML replaces it once, as one undo step', async ({ app, page }) => {
  await app.openPlan({ nodes: [createMockNode('old')] })
  await focusYaml(app)
  await page.keyboard.press('ControlOrMeta+a')
  await pasteText(page, BARE_NODES)
  await expect(app.getNode('b')).toBeAttached()
  await page.keyboard.type(' # typed')
  await page.keyboard.press('ControlOrMeta+a')
  await pasteText(page, COMMENTED)
  await expect(app.getNode('archive')).toBeAttached()
  expect(await app.downloadText('plan')).toBe(COMMENTED)
  await app.getButton('Undo').click()
  expect(await app.downloadText('plan')).toBe(`${BARE_NODES} # typed`)
  await app.getButton('Undo').click()
  expect(await app.downloadText('plan')).toBe(BARE_NODES)
  await app.getButton('Undo').click()
  await expect(app.getNode('old')).toBeAttached()
})

test('cut, paste and drop in a text box affect only its text', async ({ app, page }) => {
  await app.openText('name: Cut\nnodes:\n  - { id: a, tool: t }\n  - { id: b, tool: t }\n')
  await app.selectNode('b')
  await typeOver(app.getField('Name'), 'nodes: [{ id: c }]')
  for (const key of ['a', 'x', 'v']) await page.keyboard.press(`ControlOrMeta+${key}`)
  await expect(app.getField('Name')).toHaveValue('nodes: [{ id: c }]')
  const before = await app.downloadText('plan')
  const editor = await focusYaml(app)
  for (const key of ['a', 'x', 'v']) await page.keyboard.press(`ControlOrMeta+${key}`)
  expect(await app.downloadText('plan')).toBe(before)

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer()
    transfer.items.add(new File(['name: Dropped\nnodes: [{ id: d, tool: t }]\n'], 'dropped.yaml'))
    return transfer
  })
  await editor.dispatchEvent('drop', { dataTransfer })
  await expect(app.getNode('d')).toBeAttached()
  await app.clickMenuItem('Library', 'Cut')
  await expect(app.getNode('a')).toBeAttached()
  expect(await app.downloadText('plan')).toBe(before)
})

test('edits neither write `layout` nor move a node until a node is dragged', async ({ app, page }) => {
  const original = 'name: Small\nnodes:\n  - { id: a, tool: t }\n  - { id: b, tool: t, depends_on: [a] }\n'
  await app.openText(original)
  await app.selectNode('a')
  const positions = await getPositions(page)
  await typeOver(app.getField('Id'), 'first')
  await page.keyboard.press('Enter')
  await app.selectNode('b')
  await page.keyboard.press('n')
  await page.keyboard.type('aggregate\n')
  await expect(app.getNode('aggregate')).toBeVisible()
  const edited = await app.downloadText('plan')
  expect(edited).toBe(`${original.replace(/\ba\b/g, 'first')}  - { id: aggregate, type: aggregate, depends_on: [b] }\n`)
  const editedPositions = await getPositions(page)
  expect(editedPositions.slice(0, 2)).toEqual(positions)
  await page.reload()
  await expect.poll(() => getPositions(page)).toEqual(editedPositions)

  await app.getNode('b').locator('.card-name').hover()
  await page.mouse.down()
  await page.mouse.move(600, 420, { steps: 4 })
  await page.mouse.up()
  expect(await app.downloadText('plan')).toContain('layout:')
  await app.getButton('Undo').click()
  expect(await app.downloadText('plan')).toBe(edited)
})
