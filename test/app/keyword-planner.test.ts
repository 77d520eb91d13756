import { expect, test } from 'vitest'
import { openEditor } from './support/editor.tsx'

test('with no model, keyword rules plan English and Chinese prompts, and the page reports that', async () => {
  const app = await openEditor()
  await app.submitPrompt('查一下北京和上海的天气，然后写一份出行建议')
  await expect(app.getByText('Made by keyword rules, not by a model.')).toBeVisible()
  await expect(app.locator('[data-node-id]').filter({ hasText: 'get_weather' })).toHaveCount(2)
  await app.submitPrompt('Compare Postgres and SQLite, then write a report')
  await expect(app.title).toHaveValue(/Postgres.*keyword rules/i)
  await app.runSimulation('done')
})
