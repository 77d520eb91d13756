import { createMockNode } from '../support/mock-server.ts'
import { expect, test } from './app.ts'

test('the keys right after Ctrl+K, / and N filter the palette, and Enter picks the match', async ({ app, page }) => {
  await app.openPlan({ nodes: [createMockNode('alpha'), createMockNode('beta'), createMockNode('betamax')] })
  const { keyboard } = page
  const heading = app.inspector.getByRole('heading', { level: 2 })
  await keyboard.type('/beta')
  await expect(page.getByRole('dialog').getByRole('combobox')).toHaveValue('beta')
  await expect(page.getByRole('dialog').getByRole('option')).toHaveCount(2)
  await keyboard.press('ArrowDown')
  await keyboard.press('Enter')
  await expect(heading).toHaveText('betamax')

  await keyboard.type('/no match\n')
  await expect(page.getByText('Nothing matches.')).toBeVisible()
  await keyboard.press('Escape')
  await keyboard.type('napproval\n')
  await expect(app.getEdge('betamax', 'approval')).toBeAttached()

  await keyboard.press('ControlOrMeta+k')
  await keyboard.type('write a prompt\nhello')
  await expect(page.getByRole('textbox', { name: 'Prompt', exact: true })).toHaveValue('hello')
})
