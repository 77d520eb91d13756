import { readFileSync, renameSync } from 'node:fs'
import { EditorView } from '@codemirror/view'
import { expect, test } from 'vitest'
import { UNICODE_ENCODERS } from '../support/encodings.ts'
import { openEditor } from './support/editor.tsx'
import { waitUntil } from './support/locator.ts'
import { servePlanFile } from './support/page-server.ts'

const createPlan = (name, tool = 'orders') => `# Kept\nname: ${name}\nnodes:\n  - { id: fetch, tool: ${tool} }\n`

const getSavedLabel = (app) => app.getByTitle('Saved to plan.yaml as you edit')

async function openPlanFile(content = createPlan('A')) {
  const planFile = await servePlanFile(content)
  return { planFile, app: await openEditor({ url: planFile.url }) }
}

async function appendToTitle(app, text) {
  await app.title.click()
  await app.press('End')
  await app.type(text)
}

async function expectWarning(app, text) {
  await expect(app.alert).toContainText(text)
  await expect(getSavedLabel(app)).toHaveCount(0)
}

async function expectSaved(app, planFile, text) {
  await waitUntil(() => expect(planFile.read()).toBe(text))
  await expect(getSavedLabel(app)).toBeVisible()
  await expect(app.alert).toHaveCount(0)
}

test('an edit to a moved file is saved when the file is restored, also after a reload', async () => {
  const { app, planFile } = await openPlanFile()
  renameSync(planFile.path, `${planFile.path}.moved`)
  await appendToTitle(app, 'b')
  await expectWarning(app, 'There is no file at')
  await app.reload()
  await expectWarning(app, 'There is no file at')
  renameSync(`${planFile.path}.moved`, planFile.path)
  await expectSaved(app, planFile, createPlan('Ab'))
})

test('a write that fails on the server is retried', async () => {
  const { app, planFile } = await openPlanFile()
  // File permissions cannot cause this failure when the tests run as root.
  const { write } = planFile.file
  planFile.file.write = () => Promise.reject(new Error('permission denied'))
  await appendToTitle(app, 'b')
  await expectWarning(app, 'permission denied')
  planFile.file.write = write
  await expectSaved(app, planFile, createPlan('Ab'))
})

test('a conflict keeps the version on disk, and puts the edit in the library', async () => {
  const { app, planFile } = await openPlanFile()
  renameSync(planFile.path, `${planFile.path}.moved`)
  await appendToTitle(app, ' mine')
  await expectWarning(app, 'There is no file at')
  planFile.write(createPlan('Theirs'))
  await expect(app.getByText('has changed on disk')).toBeVisible()
  await expectSaved(app, planFile, createPlan('Theirs'))
  await app.reload()
  await app.clickMenuItem('Library', 'unsaved copy of plan.yaml')
  await expect(app.title).toHaveValue('A mine')
  expect(await app.downloadText('plan')).toBe(createPlan('A mine'))
})

for (const [encoding, encode] of UNICODE_ENCODERS)
  test(`a file in ${encoding} keeps its bytes outside the edit`, async () => {
    const { app, planFile } = await openPlanFile(encode(createPlan('Tee')))
    await appendToTitle(app, 'ä')
    await waitUntil(() => expect(readFileSync(planFile.path)).toEqual(encode(createPlan('Teeä'))))
    planFile.write(encode(createPlan('Teeä', 'sales')))
    await expect(app.getNode('fetch')).toContainText('sales')
    await app.getButton('YAML').click()
    const editor = EditorView.findFromDOM(await app.locator('.cm-content').waitForActionable())
    editor.dispatch({ changes: { from: editor.state.doc.length, insert: '# End' }, userEvent: 'input.type' })
    await waitUntil(() => expect(readFileSync(planFile.path)).toEqual(encode(`${createPlan('Teeä', 'sales')}# End`)))
  })
