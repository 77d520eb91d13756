import { readFileSync } from 'node:fs'
import { ChangeSet, Text } from '@codemirror/state'
import * as fc from 'fast-check'
import { beforeEach, expect, test } from 'vitest'
import { getChildNodes, updateNode } from '../../src/app/editing/draft.ts'
import { addNode, removeNodes, renameNode } from '../../src/app/editing/edits.ts'
import { editPlan, undoEdit } from '../../src/app/state/editing/edit-plan.ts'
import { editText, getDocumentText } from '../../src/app/state/editing/plan-text.ts'
import { insertFragment } from '../../src/app/editing/restructure.ts'
import { applyChanges, normalizeLineBreaks } from '../../src/app/features/source/line-breaks.ts'
import { appendNodeLines } from '../../src/formats/yaml-patch/append-nodes.ts'
import { getNodeRanges } from '../../src/formats/yaml-patch/patch-text.ts'
import { readPlan } from '../../src/formats/plan/plan-file.ts'
import { createWorkspace, openPlanText } from './support/workspace.ts'

let workspace
beforeEach(() => void (workspace = createWorkspace()))

const COMMENTED_YAML = readFileSync('test/cases/commented-25.yaml', 'utf8')
const ANCHORED_YAML = `nodes:
- id: first #\ta tab
  tool: t
  retry: &retry {max_attempts: 0x2}
- {id: second, tool: "t", retry: *retry, depends_on: [ first ]}
- id: third
  tool: 't'
  params: { size: 1.50, text: "\\u00e9 {{$.second}}" }
`
const PLAN_TEXTS = [
  COMMENTED_YAML,
  ANCHORED_YAML,
  JSON.stringify(readPlan(ANCHORED_YAML).draft, null, '\t'),
  ...['camel-case.json', 'input-map.yaml', 'keyed-retries.json', 'planner-array.json'].map((name) =>
    readFileSync(`test/plans/${name}`, 'utf8'),
  ),
]
const FRAGMENT_YAML = 'nodes:\n    # pasted\n    - id: pasted\n      tool: t\n'
const PROPERTY_OPTIONS = { seed: 25, numRuns: 150 }

const fileTextArbitrary = fc
  .record({
    text: fc.constantFrom(...PLAN_TEXTS),
    lineBreaks: fc.constantFrom(['\n'], ['\r\n'], ['\r\n', '\n', '\n']),
    bom: fc.constantFrom('', '\uFEFF'),
    isTrimmed: fc.boolean(),
  })
  .map(({ text, lineBreaks, bom, isTrimmed }) => {
    let lineCount = 0
    return bom + (isTrimmed ? text.trimEnd() : text).replaceAll('\n', () => lineBreaks[lineCount++ % lineBreaks.length])
  })

const getText = () => getDocumentText(workspace.plan.state.document)

function pasteOnEmptyPlan(text) {
  openPlanText(workspace, 'nodes: []')
  editText(workspace.plan, text)
}

/**
 * Returns the lines of `before` that are missing from `after`, ignoring trailing commas, which list edits add or
 * remove.
 */
function listChangedLines(before, after) {
  const splitLines = (text) => text.split(/,?\r?\n/)
  const remaining = splitLines(after)
  return splitLines(before).filter((line) => !remaining.includes(line) || !remaining.splice(remaining.indexOf(line), 1))
}

const EDITS = {
  name: (id) => editPlan(workspace, (draft) => updateNode(draft, id, (node) => ({ ...node, name: 'a: b # c' }))),
  rename: (id) => editPlan(workspace, (draft) => renameNode(draft, id, 'renamed')),
  remove: (id) => editPlan(workspace, (draft) => removeNodes(draft, [id])),
  add: () => editPlan(workspace, (draft) => addNode(draft, '', 'added', { tool: 't' })[0]),
  paste: () => {
    const fragment = { nodes: readPlan(FRAGMENT_YAML).draft.nodes, layout: {} }
    const baseText = appendNodeLines(getText(), FRAGMENT_YAML)
    editPlan(workspace, (draft) => insertFragment(draft, fragment, { x: 0, y: 0 })[0], undefined, undefined, baseText)
  },
}

test("a paste preserves its bytes, an edit changes only the node's lines, and undo restores the original bytes", () => {
  const property = fc.property(
    fileTextArbitrary,
    fc.constantFrom(...Object.keys(EDITS)),
    fc.nat(),
    (text, kind, index) => {
      pasteOnEmptyPlan(text)
      expect(getText()).toBe(text)
      const nodes = getChildNodes(workspace.plan.state.draft)
      const { id } = nodes[index % nodes.length]
      EDITS[kind](id)
      const edited = getText()
      expect(readPlan(edited).draft).toEqual(workspace.plan.state.draft)
      expect(edited).not.toContain('layout')
      expect(text.match(/\r?\n/g)).toEqual(expect.arrayContaining(edited.match(/\r?\n/g)))

      const [from, to] = getNodeRanges(text).get(id)
      const ownStart = text.slice(0, from).search(/(^ *#.*\r?\n)*.*(?![^])/m)
      const ownLines = text.slice(ownStart, to) + text.slice(to).split('\n')[0]
      // A removal also deletes the node's dependency entries, and moves its anchors to their first aliases.
      const referencesNode = (line) =>
        line.includes(id) || (kind === 'remove' && /depends_on|\*retry|^\s*\]\s*$/.test(line))
      const isOwnLine = (line) =>
        kind === 'name'
          ? ownLines.includes(line)
          : kind === 'rename'
            ? referencesNode(line)
            : kind === 'remove' && (ownLines.includes(line) || referencesNode(line))
      expect(listChangedLines(text, edited).filter((line) => !isOwnLine(line))).toEqual([])
      undoEdit(workspace)
      expect(getText()).toBe(text)
    },
  )
  fc.assert(property, PROPERTY_OPTIONS)
})

test('typing in the YAML pane preserves all other bytes, for any line break style', () => {
  const property = fc.property(
    fileTextArbitrary,
    fc.nat(),
    fc.constantFrom('§', '§\n§'),
    (text, position, insertedText) => {
      const document = Text.of(normalizeLineBreaks(text).split('\n'))
      const changes = ChangeSet.of({ from: position % (document.length + 1), insert: insertedText }, document.length)
      const result = applyChanges(text, document, changes)
      expect(normalizeLineBreaks(result)).toBe(changes.apply(document).toString())
      expect(result.replace(/§(\r?\n§)?/, '')).toBe(text)
    },
  )
  fc.assert(property, PROPERTY_OPTIONS)
})

test.each([
  ['web', '  # --- gather ---\n  - id: notes'],
  ['clean_news', '\n\n  # --- clean ---\n  - id: clean_prices'],
  ['publish', '\n\n  # --- publish ---\n  - id: tweet'],
  ['clean_stock', '# trailing\n  # about clean_reviews'],
  ['news', 'race_group: lookup\n  - {id: prices'],
])("deleting %s removes the node's comment and keeps the section comment", (id, expected) => {
  pasteOnEmptyPlan(COMMENTED_YAML)
  EDITS.remove(id)
  expect(getText()).toContain(expected)
})

test('a section comment without a divider line is kept when the first node is deleted', () => {
  pasteOnEmptyPlan('nodes:\n  # Collect the data\n  - { id: web, tool: t }\n  - { id: news, tool: t }\n')
  EDITS.remove('web')
  expect(getText()).toBe('nodes:\n  # Collect the data\n  - { id: news, tool: t }\n')
})
