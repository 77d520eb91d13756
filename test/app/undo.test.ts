import { readdirSync, readFileSync } from 'node:fs'
import { beforeEach, expect, test } from 'vitest'
import { getChildNodes, setAtPath, updateNode } from '../../src/app/editing/draft.ts'
import { addNode, addEdge, removeEdge, removeNodes, renameNode, setPositions } from '../../src/app/editing/edits.ts'
import { editPlan, redoEdit, undoEdit } from '../../src/app/state/editing/edit-plan.ts'
import { editText, getDocumentText } from '../../src/app/state/editing/plan-text.ts'
import { insertFragment, createRace, wrapInGroup } from '../../src/app/editing/restructure.ts'
import { readPlan } from '../../src/formats/plan/plan-file.ts'
import { createRng, listSeeds } from '../property/rng.ts'
import { createWorkspace, openPlanText } from './support/workspace.ts'

let workspace
beforeEach(() => void (workspace = createWorkspace()))

const EXAMPLES_DIRECTORY = 'src/app/examples'
const EXAMPLE_TEXTS = readdirSync(EXAMPLES_DIRECTORY)
  .filter((name) => name.endsWith('.yaml'))
  .map((name) => readFileSync(`${EXAMPLES_DIRECTORY}/${name}`, 'utf8'))

const getCurrentText = () => getDocumentText(workspace.plan.state.document)

test('references to a race are redirected when its last member joins another race', () => {
  const nodes = [
    { id: 'a', tool: 't', race_group: 'first' },
    { id: 'b', tool: 't', race_group: 'second' },
    { id: 'c', tool: 't', depends_on: ['second'], params: { value: '{{ $.second }}' } },
  ]
  expect(getChildNodes(createRace({ nodes }, ['a', 'b']))[2]).toMatchObject({
    depends_on: ['first'],
    params: { value: '{{ $.first }}' },
  })
})

function applyRandomEdit(rng, editNumber) {
  const nodes = getChildNodes(workspace.plan.state.draft)
  const [a, b] = [rng.pick(nodes), rng.pick(nodes)]
  const addToolNode = (draft) => addNode(draft, '', 'new', { tool: 't' })[0]
  const canvasEdits = [
    addToolNode,
    (draft) => removeNodes(draft, [a.id]),
    (draft) => renameNode(draft, a.id, `renamed${editNumber}`),
    (draft) => addEdge(draft, a.id, b.id),
    (draft) => removeEdge(draft, [a.id], b.id),
    (draft) => updateNode(draft, a.id, (node) => setAtPath(node, ['retry', 'max_attempts'], editNumber)),
    (draft) =>
      updateNode(draft, a.id, (node) => ({ ...node, name: rng.pick(['a: b', '# no', '007', '天气', 'two\nlines']) })),
    (draft) => setPositions(draft, { [a.id]: { x: editNumber, y: -editNumber } }),
    (draft) => createRace(draft, [a.id, b.id]),
    (draft) => wrapInGroup(draft, [a.id, b.id], 'group')[0],
    (draft) => insertFragment(draft, { nodes: [a], layout: {} }, { x: 0, y: 0 })[0],
  ]
  const textEdits = [
    (text) => `# note ${editNumber}\n${text}`,
    (text) => text.replace(/^name: .*/m, `name: Typed ${editNumber}`),
    (text) => (text.endsWith('[') ? text.slice(0, -1) : `${text}[`),
  ]
  if (rng.chance(0.25)) editText(workspace.plan, rng.pick(textEdits)(getCurrentText()))
  else editPlan(workspace, a ? rng.pick(canvasEdits) : addToolNode)
}

test('the draft and the text stay consistent under random edits, and undoing all edits restores the original text', () => {
  const seenTextStates = new Set()
  for (const seed of listSeeds(60)) {
    const rng = createRng(seed)
    const original = rng.pick(EXAMPLE_TEXTS)
    openPlanText(workspace, original)
    for (let editNumber = 1; editNumber <= 12; editNumber++) {
      applyRandomEdit(rng, editNumber)
      const { document, draft } = workspace.plan.state
      seenTextStates.add(document.textIs)
      // The text is checked only after some edits, so that some patches span several edits.
      if (document.textIs !== 'broken' && rng.chance(0.6))
        expect(readPlan(getCurrentText()).draft, `seed ${seed}`).toEqual(draft)
    }
    const edited = getCurrentText()
    while (workspace.plan.state.past.length) undoEdit(workspace)
    expect(getCurrentText(), `seed ${seed}`).toBe(original)
    while (workspace.plan.state.future.length) redoEdit(workspace)
    expect(getCurrentText(), `seed ${seed}`).toBe(edited)
  }
  expect([...seenTextStates].toSorted()).toEqual(['behind', 'broken', 'current'])
})
