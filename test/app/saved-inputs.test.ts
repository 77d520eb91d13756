import { expect, test } from 'vitest'
import { openEditor } from './support/editor.tsx'

test("a saved input's row shows the status of its run, and is marked while the plan differs", async () => {
  const app = await openEditor()
  await app.openPlan({
    input: { amount: 21 },
    nodes: [
      { id: 'ask', type: 'approval', params: { message: 'Go on?' } },
      {
        id: 'double',
        type: 'code',
        depends_on: ['ask'],
        params: { source: 'params.amount * 2', amount: '{{ $.input.amount }}' },
      },
    ],
  })
  const row = app.dialog.locator('tbody tr')
  await app.getByRole('radio', { name: 'Real' }).check()
  for (const name of ['Choose an input…', 'Save this input', 'Run all saved inputs', 'Allow and run'])
    await app.getButton(name).click()
  await expect(row).toContainText('Paused')
  await row.getByTitle('Open this run').click()
  await app.getNode('ask').getByRole('button', { name: 'Approve' }).click()
  await app.expectRun('done')
  await app.getButton('Choose an input…').click()
  await expect(row).toContainText(/Done.*42/)
  await expect(row).not.toContainText('Plan changed')

  for (const [button, markCount] of [
    ['Tool', 1],
    ['Undo', 0],
  ]) {
    await app.press('Escape')
    await app.getButton(button).click()
    await app.getButton('Choose an input…').click()
    await expect(row).toContainText('42')
    await expect(row.getByText('Plan changed')).toHaveCount(markCount)
  }
})
