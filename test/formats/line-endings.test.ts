import { expect, test } from 'vitest'
import { appendNodeLines } from '../../src/formats/yaml-patch/append-nodes.ts'
import { patchPlanText } from '../../src/formats/yaml-patch/patch-text.ts'
import { readPlan } from '../../src/formats/plan/plan-file.ts'

const LINES = ['nodes:', ...['a', 'b', 'c'].flatMap((id) => [`  - id: ${id}`, '    tool: t'])]
/** Every assignment of LF and CRLF to `LINES`. */
const FILES = Array.from({ length: 2 ** LINES.length }, (_, mask) =>
  LINES.map((line, index) => line + (mask & (1 << index) ? '\r\n' : '\n')),
)
const NEW_LINES = / {2}- id: added\r?\n {4}tool: t\r?\n/

function spliceNodes(text, ...args) {
  const { draft } = readPlan(text)
  return patchPlanText(text, { ...draft, nodes: draft.nodes.toSpliced(...args) })
}

test.each([0, 1, 2])('removing the node at index %i keeps every other line ending', (index) => {
  for (const lines of FILES)
    expect(spliceNodes(lines.join(''), index, 1)).toBe(lines.toSpliced(1 + 2 * index, 2).join(''))
})

test.each([0, 1, 2, 3])('adding a node at index %i keeps every other line ending', (index) => {
  for (const text of FILES.map((lines) => lines.join(''))) {
    const patched = spliceNodes(text, index, 0, { id: 'added', tool: 't' })
    expect(patched).toMatch(NEW_LINES)
    expect(patched.replace(NEW_LINES, '')).toBe(text)
  }
})

test('pasting a node keeps every other line ending', () => {
  for (const text of FILES.map((lines) => lines.join('')))
    expect(appendNodeLines(text, '- id: added\n  tool: t\n').replace(NEW_LINES, '')).toBe(text)
})
