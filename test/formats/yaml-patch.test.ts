import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { findDraftNode, getChildNodes, getParentId, findNodePath, setAtPath } from '../../src/app/editing/draft.ts'
import { addNode, addEdge, removeEdge, removeNodes, renameNode, setPositions } from '../../src/app/editing/edits.ts'
import { applyFix } from '../../src/app/editing/fixes.ts'
import { patchPlanText, getNodeRanges } from '../../src/formats/yaml-patch/patch-text.ts'
import { readPlan, writePlan } from '../../src/formats/plan/plan-file.ts'
import { createRng, annotateError, listSeeds } from '../property/rng.ts'

const applyEdit = (text, edit) => patchPlanText(text, edit(readPlan(text).draft))
const createSetEdit = (path, value) => (draft) => setAtPath(draft, path, value)
const createAddEdit = (id, fields) => (draft) => addNode(draft, '', id, fields)[0]

// A comment that ends in "of X." belongs to node X. One that ends in "of all." belongs to no node.
const BLOCK = `# top of all.
name: 'Trip'   # name of all.
nodes:
  # above of a.
  - id: a # beside of a.
    tool: get
    params: { city: "Rome", days: 3 }
    # beneath of a.

  # apart of all.

  - id: b
    # inside of b.
    type: think
    depends_on:
      - a
    params:
      prompt: >
        Say {{ $.a.temp }}
        in words

  # above of g.
  - id: g
    type: group
    nodes:
      # above of c.
      - { id: c, tool: put, params: { text: '{{ $.b }}' } } # beside of c.
layout:
  a: { x: 0, y: 0 }
  b: { x: 270, y: 0 }
# end of all.
`
const ANCHORS = `# top of all.
nodes:
- &base
  id: a # beside of a.
  tool: get
  retry: &retry { max_attempts: 2 }
  params: &params
    city: Rome
# above of b.
- <<: *base
  id: b
- id: c # beside of c.
  tool: put
  retry: *retry
  params: *params`
const JSONC = `// top of all.
{
\t"nodes": [
\t\t// above of a.
\t\t{
\t\t\t"id": "a",
\t\t\t"tool": "get"
\t\t}, // beside, of a.
\t\t/* above of b. */
\t\t{ "id": "b", "tool": "put", "depends_on": ["a"] } // beside of b.
\t]
}
`
const KEYED = `# top of all.
tasks:
    # above of a.
    a:
        toolName: get
        maxRetries: 2
    b:
        toolName: put # beside of b.
        deps: a
        args: {text: "{{ $.a }}"}
`
const STYLES = {
  block: BLOCK,
  windows: `\uFEFF${BLOCK.replaceAll('\n', '\r\n')}`,
  anchors: ANCHORS,
  jsonc: JSONC,
  keyed: KEYED,
  flow: `{ nodes: [ # top of all.\n  { id: a, tool: get }, # beside of a.\n  # above of b.\n  { id: b, tool: put, depends_on: [a], },\n ] }\n`,
  bare: `---\n# top of all.\n- id: 1\n  tool: get\n# above of b.\n- id: b\n  description: Think\n  dependencies: [1]\n`,
  edges: `# top of all.\nnodes:\n  - { id: a, tool: get } # beside of a.\n  - { id: b, tool: put } # beside of b.\nedges:\n  - { source: a, target: b }\n`,
  empty: '{}',
  minified: '{"nodes":[{"id":"a","tool":"get"},{"id":"b","tool":"put","depends_on":["a"]}]}',
}
for (const directory of ['../plans/', '../../src/app/examples/'].map((path) => new URL(path, import.meta.url)))
  for (const name of readdirSync(directory).filter((file) => /\.(json|yaml)$/.test(file)))
    STYLES[name] = readFileSync(new URL(name, directory), 'utf8')

test.each(Object.entries(STYLES))('preserves the text of an unchanged plan: %s', (_, text) => {
  expect(applyEdit(text, (draft) => draft)).toBe(text)
})

test.each([
  [
    'setting a value preserves its quotes and comment',
    BLOCK,
    createSetEdit(['name'], "It's on"),
    ["'Trip'", "'It''s on'"],
  ],
  [
    'adding a field to a flow mapping',
    BLOCK,
    createSetEdit(['nodes', 0, 'params', 'by'], 'a, b'),
    ['3 }', "3, by: 'a, b' }"],
  ],
  [
    'removing a field from a flow mapping',
    BLOCK,
    createSetEdit(['nodes', 0, 'params', 'city'], undefined),
    ['city: "Rome", ', ''],
  ],
  ['appending an item to a block list', BLOCK, (draft) => addEdge(draft, 'g', 'b'), ['- a\n', '- a\n      - g\n']],
  [
    'a rename changes only the name',
    BLOCK,
    (draft) => renameNode(draft, 'a', 'z'),
    ['id: a', 'id: z'],
    ['- a\n', '- z\n'],
    ['$.a.', '$.z.'],
    ['a: { x', 'z: { x'],
  ],
  [
    'deleting a node removes only its own comments',
    BLOCK,
    createSetEdit(['nodes', 0], undefined),
    [/ {2}# above of a[^]*beneath of a\.\n\n/, ''],
  ],
  [
    'a new node has the same spacing as its siblings',
    BLOCK,
    createAddEdit('d', { tool: 'get', params: { n: '1' } }),
    ['layout:', "\n  - id: d\n    tool: get\n    params: { n: '1' }\nlayout:"],
  ],
  [
    'the aliases of a changed anchor keep their values',
    ANCHORS,
    createSetEdit(['nodes', 0, 'retry', 'max_attempts'], 5),
    ['attempts: 2', 'attempts: 5'],
    ['id: b\n', 'id: b\n  retry: { max_attempts: 2 }\n'],
    ['*retry', '{ max_attempts: 2 }'],
  ],
  [
    'an edit under an alias does not change its anchor',
    ANCHORS,
    createSetEdit(['nodes', 2, 'params', 'city'], 'Oslo'),
    ['*params', '{ city: Oslo }'],
  ],
  [
    'a comma is inserted before a JSON comment',
    JSONC,
    createAddEdit('c', { tool: 'get' }),
    [' // beside of b.', ', // beside of b.\n\t\t{ "id": "c", "tool": "get" }'],
  ],
  ["another engine's spelling stays", KEYED, createSetEdit(['nodes', 1, 'tool'], 'post'), ['put', 'post']],
  [
    'an empty node list becomes a block list',
    'nodes: [] # none\n',
    createAddEdit('a', { tool: 'get' }),
    ['[] # none', '# none\n  - id: a\n    tool: get'],
  ],
])('%s', (_, text, edit, ...changes) => {
  expect(applyEdit(text, edit)).toBe(changes.reduce((result, [from, to]) => result.replace(from, () => to), text))
})

test.each(['block', 'jsonc', 'keyed', 'flow'])('moves comments with their nodes into a new loop: %s', (style) => {
  const cycle = applyEdit(STYLES[style], (draft) => addEdge(draft, 'b', 'a'))
  const looped = applyEdit(cycle, (draft) => applyFix(draft, { kind: 'make_loop', cycle: ['a', 'b'] }))
  const listComments = (text) => text.match(/\w+,? of \w+\./g).toSorted()
  expect([...getNodeRanges(looped).keys()].slice(0, 3)).toEqual(['loop', 'loop/a', 'loop/b'])
  expect(listComments(looped)).toEqual(listComments(STYLES[style]))
})

test('serializes the plan from scratch for empty text, invalid text and a model reply', () => {
  const plan = { nodes: [{ id: 'a', tool: 'get' }] }
  for (const text of ['', 'nodes: [', '{"nodes": [] "a": 1}', 'Here it is:\n```json\n[{"id":"a","tool":"get"}]\n```'])
    expect(patchPlanText(text, plan)).toBe(writePlan(plan))
  expect(patchPlanText('# mine', plan)).toBe(`# mine\n${writePlan(plan)}`)
})

test('getNodeRanges returns the source range of each node', () => {
  const getNodeTexts = (text) =>
    Object.fromEntries([...getNodeRanges(text)].map(([id, range]) => [id, text.slice(...range)]))
  expect(Object.keys(getNodeTexts(BLOCK))).toEqual(['a', 'b', 'g', 'g/c'])
  expect(getNodeTexts(STYLES.windows)['g/c']).toBe("- { id: c, tool: put, params: { text: '{{ $.b }}' } }")
  expect(getNodeTexts(JSONC).b).toBe('{ "id": "b", "tool": "put", "depends_on": ["a"] }')
  expect(getNodeTexts(KEYED).a).toBe('a:\n        toolName: get\n        maxRetries: 2')
  expect(getNodeTexts(STYLES.bare)[1]).toBe('- id: 1\n  tool: get')
  expect(getNodeTexts('nodes: [')).toEqual({})
})

const VALUES = [
  ['plain', 'a: b # c', "it's", '"so"', 'true', '007', '1e3', ' padded ', '', '天气', '{{ $.a }}', '*x', '$&', 'a:'],
  ['two\nlines', 'ends\n', 'a\n\n  b\n', '\n', 'a\r\nb', 'a\n# b', '```\nx\n```', 'long '.repeat(30)],
  [0, -1.5, 1e20, true, null, [], {}, ['a', [1]], { 'a b': { deep: [{ x: 'y\nz' }] } }, { '<<': { a: 1 } }],
].flat()

function listNodeIds(container, prefix = '') {
  return getChildNodes(container).flatMap((node) => [prefix + node.id, ...listNodeIds(node, `${prefix}${node.id}/`)])
}

function applyRandomEdit({ pick, int }, { draft, problems }, names, step) {
  const ids = listNodeIds(draft)
  const id = pick(ids)
  const sibling = pick(ids.filter((other) => getParentId(other) === getParentId(id)))
  const fixes = problems.flatMap((problem) => problem.fixes)
  const getFieldPath = (...path) => [...findNodePath(draft, id), ...path]
  const addRandomNode = () =>
    addNode(draft, getParentId(id ?? ''), `new${step}`, { tool: 'get', params: { q: pick(VALUES) } })[0]
  if (!id) return addRandomNode()
  return pick([
    addRandomNode,
    () =>
      ids.length > 1 && getParentId(id) === '' && getChildNodes(draft).length > 1 ? removeNodes(draft, [id]) : draft,
    () => {
      for (const [originalId, currentId] of names)
        if (currentId === id.split('/').at(-1)) names.set(originalId, `named${step}`)
      return renameNode(draft, id, `named${step}`)
    },
    () => addEdge(draft, sibling, id),
    () => removeEdge(draft, [sibling.split('/').at(-1)], id),
    () => setAtPath(draft, getFieldPath('params', pick(['city', 'prompt', 'text', '1', 'a: b'])), pick(VALUES)),
    () => setAtPath(draft, getFieldPath('retry', 'max_attempts'), pick([1, 4, undefined])),
    () => setAtPath(draft, getFieldPath(pick(['params', 'retry', 'simulate', 'depends_on'])), undefined),
    () => setAtPath(draft, ['input', 'x'], pick(VALUES)),
    () => setPositions(draft, { [id]: { x: int(-99, 999), y: int(0, 999) } }),
    () => (fixes.length && findDraftNode(draft, id) ? applyFix(draft, pick(fixes)) : draft),
  ])()
}

test('random canvas edits keep the text equivalent to the plan and preserve unrelated comments', () => {
  const fullRewrites = []
  let count = 0
  for (const seed of listSeeds(100)) {
    const rng = createRng(seed)
    const style = rng.pick(Object.keys(STYLES))
    let text = STYLES[style]
    let read = readPlan(text)
    const comments = [...text.matchAll(/\w+,? of (\w+)\./g)]
    const names = new Map(comments.map(([, owner]) => [owner, owner]))
    for (let step = 0; step < 12; step++, count++) {
      const plan = applyRandomEdit(rng, read, names, step)
      const before = text
      text = patchPlanText(text, plan)
      read = readPlan(text)
      try {
        expect(read.draft).toEqual(readPlan(plan).draft)
        if (text === writePlan(plan) && !before.startsWith('version')) fullRewrites.push({ seed, before, plan })
        const remainingIds = ['all', ...listNodeIds(plan).map((id) => id.split('/').at(-1))]
        for (const [comment, owner] of comments)
          expect(text.includes(comment), comment).toBe(remainingIds.includes(names.get(owner)))
        if (style === 'windows') expect(text).toMatch(/^\uFEFF(?:.*\r\n)*$/)
        if (/json$|minified|empty/.test(style)) expect(JSON.parse(text)).toBeTypeOf('object')
      } catch (error) {
        throw annotateError(seed, plan, Object.assign(error, { message: `${before}\n${text}\n${error.message}` }))
      }
    }
  }
  expect(fullRewrites.slice(0, 2), `${fullRewrites.length} of ${count} edits were written afresh`).toEqual([])
}, 600_000)
