import { readFileSync } from 'node:fs'
import { expect, test } from './app.ts'
import { encodeCp1252, encodeUtf16Le } from '../support/encodings.ts'

const addFile = (page, name, content) =>
  page
    .getByRole('dialog')
    .locator('input[type=file]')
    .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) })

test('an edited document replaces the stored one on request, and is opened and downloaded', async ({ app, page }) => {
  await app.getButton('Settings').click()
  await app.openTab('Knowledge base')
  const dialog = page.getByRole('dialog')
  const documents = dialog.getByRole('list', { name: 'Documents' }).getByRole('listitem')
  const expectText = async (title, text) => {
    await app.getButton(title).click()
    await expect(dialog.locator('pre')).toHaveText(text)
    await page.keyboard.press('Enter')
    await expect(documents.first()).toBeVisible()
  }
  await addFile(page, 'hours.md', 'Open at 9.')
  await expect(documents).toHaveCount(1)
  await addFile(page, 'hours.md', encodeUtf16Le('Geöffnet at 10.'))
  await expect(dialog).toContainText('hours.md differs from the stored document')
  await app.getButton('Replace').click()
  await expect(dialog).toContainText('Replaced hours.md.')
  await expect(documents).toHaveText([/hours\.md15 characters/])
  await expectText('hours.md', 'Geöffnet at 10.')

  const downloading = page.waitForEvent('download')
  await app.getButton('Download hours.md').click()
  const download = await downloading
  expect([download.suggestedFilename(), readFileSync(await download.path(), 'utf8')]).toEqual([
    'hours.md',
    'Geöffnet at 10.',
  ])

  await dialog.getByRole('button', { name: 'Undo' }).click()
  await expect(documents).toHaveText([/hours\.md10 characters/])
  await addFile(page, 'hours.md', 'Closed.')
  await app.getButton('Keep both').click()
  await expectText('hours (2).md', 'Closed.')
  await expectText('hours.md', 'Open at 9.')
  await addFile(page, 'old.txt', encodeCp1252('Müller'))
  await expect(dialog.getByRole('alert')).toContainText(/old\.txt is not UTF-8 text.*Windows-1252/)
})
