import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { openEditor } from './support/editor.tsx'

const COMMENTED = readFileSync('test/cases/commented-25.yaml', 'utf8')
const BARE_NODES = '# top\r\nnodes:\r\n  - id: a #\ttab\r\n    tool: t\n  - { id: b, tool: t, deps: [a] }'

test('pasting on an empty canvas preserves the text byte for byte, and can be undone', async () => {
  const app = await openEditor()
  await app.clickMenuItem('Library', 'New plan')
  await expect(app.getByText('An empty plan')).toBeVisible()
  for (const text of [COMMENTED, BARE_NODES]) {
    await app.paste(text)
    await expect(app.getByText('An empty plan')).toBeHidden()
    expect(await app.downloadText('plan')).toBe(text)
    await app.press('Control+z')
    await expect(app.getByText('An empty plan')).toBeVisible()
  }
})

test('nodes that are pasted into a plan keep their comments', async () => {
  const app = await openEditor()
  const original = 'name: Target\nnodes:\n  - { id: a, tool: t } # mine\n'
  await app.openText(original)
  await expect(app.getNode('a')).toBeVisible()
  await app.paste('nodes:\n# pasted\n- id: a # first\n  tool: u\n- { id: b, tool: u, depends_on: [a] }\n')
  await expect(app.getNode('a_2')).toBeVisible()
  expect(await app.downloadText('plan')).toBe(
    `${original}  # pasted\n  - id: a_2 # first\n    tool: u\n  - { id: b, tool: u, depends_on: [a_2] }\n`,
  )
})
