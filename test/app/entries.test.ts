import { globSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { EDITOR_FEATURES } from '../../src/app/entries/editor-features.ts'
import { VIEWER_FEATURES } from '../../src/app/entries/viewer-features.ts'
import { openEmbeddedRun } from '../../src/app/features/replay/embedded-run.ts'
import { Registry } from '../../src/app/state/registry.ts'
import { createMockNode } from '../support/mock-server.ts'
import { openEditor } from './support/editor.tsx'
import { getName } from './support/locator.ts'

const COMMAND_ID_PATTERNS = [
  /<Command(?:Button|MenuItem)\s[^>]*?\bid=(\S+?)[\s/]/g,
  /\b(?:executeCommand|createCommandErrorReporter)\(workspace, ('\w+')\)/g,
  /\buseIsCommandEnabled\(('\w+')\)/g,
]

const READ_ONLY_CONTROLS = [
  ['Save run as a file', 'Zoom out', 'Zoom in', 'Fit to view', 'Result', 'Settings', 'Copy', 'Download'],
  ['To the start', 'Previous event', 'Play', 'Next event', 'To the end', 'Speed', 'Timeline'],
  ['Gantt', 'Events', 'Hide the panel'],
].flat()

// A control renders nothing for an unknown id, so a misspelled id would go unnoticed.
test('every command id that a control names is registered in the editor', () => {
  const references = globSync('src/app/**/*.{ts,tsx}').flatMap((path) => {
    const source = readFileSync(path, 'utf8')
    return COMMAND_ID_PATTERNS.flatMap((pattern) => [...source.matchAll(pattern)].map(([, id]) => ({ path, id })))
  })
  const literals = new Registry(EDITOR_FEATURES).commands.keys().flatMap((id) => [`"${id}"`, `'${id}'`])
  const registeredLiterals = new Set(literals)
  expect(references.map(({ id }) => id)).toEqual(expect.arrayContaining(['"run"', '"share"', "'remove'"]))
  expect(references.filter(({ id }) => !registeredLiterals.has(id))).toEqual([])
})

test('the viewer offers no control that edits or runs a plan', async () => {
  const editor = await openEditor()
  await editor.openPlan({
    nodes: [createMockNode('a'), createMockNode('b', { depends_on: ['a'], simulate: { attempts: [{ error: 'No' }] } })],
  })
  await editor.runSimulation('failed')
  for (const [id, textContent] of Object.entries({ run: await editor.downloadText('run'), layout: '{}' }))
    document.body.append(Object.assign(document.createElement('script'), { id, type: 'text/plain', textContent }))

  const viewer = await openEditor({ sibling: editor, features: VIEWER_FEATURES, initialize: openEmbeddedRun })
  const { commands, dialogs } = viewer.workspace.registry
  expect([[...commands.keys()], [...dialogs.keys()]]).toEqual([['fit'], []])
  await viewer.selectNode('b')
  await expect(viewer.inspector).toContainText('No')
  await viewer.press('Delete', 'Control+Enter', 'F9', 'n')
  await viewer.expectNodes({ a: 'done', b: 'failed' })
  await expect(viewer.locator('.react-flow__handle.connectable')).toHaveCount(0)
  await expect(viewer.locator('.gantt .list-row')).toHaveCount(2)
  for (const tab of ['Result', 'Settings']) {
    await viewer.openTab(tab)
    // A list row only selects its node.
    const controls = viewer
      .locator(':is(button, input, select, textarea):not(.virtual-row > *, .gantt .list-row *)')
      .queryAll()
    expect(READ_ONLY_CONTROLS, tab).toEqual(expect.arrayContaining(controls.map(getName)))
  }
})
