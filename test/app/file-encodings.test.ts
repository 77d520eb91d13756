import { expect, test } from 'vitest'
import { encodeCp1252, encodeUtf16Le } from '../support/encodings.ts'
import { openEditor } from './support/editor.tsx'

test('a plan and a run file open in UTF-16, and are rejected in Windows-1252', async () => {
  const app = await openEditor()
  await app.openText(encodeUtf16Le('name: Größe\nnodes:\n  - { id: a, tool: t, simulate: { output: Müller } }\n'))
  await expect(app.title).toHaveValue('Größe')
  await app.runSimulation('done')
  const runFile = await app.downloadText('run')
  await app.openText(encodeUtf16Le(runFile.replaceAll('Müller', 'Köhler')), 'a.run.jsonl')
  await expect(app.getNode('a')).toContainText('Köhler')
  await app.openText(encodeCp1252(runFile), 'b.run.jsonl')
  await expect(app.getByText(/is not UTF-8 text.*Windows-1252/)).toBeVisible()
  await expect(app.getNode('a')).toContainText('Köhler')
})

test('a plan in UTF-8 keeps its BOM when it is saved', async () => {
  const app = await openEditor()
  const text = '\uFEFFversion: 1\nname: Größe\nnodes:\n  - { id: a, tool: t }\n'
  await app.openText(text)
  await expect(app.title).toHaveValue('Größe')
  expect((await app.downloadText('plan')).slice(0, text.length)).toBe(text)
})
