import { expect, test } from 'vitest'
import { checkDraft, checkDraftAsync } from '../src/app/state/check-draft.ts'
import { listAllSpecs, checkPlan } from '../src/plan/check.ts'
import { createRng, annotateError, listSeeds } from './property/rng.ts'

function createRandomEditor({ int, chance, pick, times }) {
  let count = 0
  const pickId = () => `n${int(0, count)}`
  const createNode = (depth) => ({
    id: `n${count++}`,
    ...(depth < 3 && chance(0.35)
      ? { type: 'group', nodes: times(1, 3, () => createNode(depth + 1)) }
      : { tool: 't', ...(chance(0.2) && { params: { from: `{{ $.${pickId()} }}` } }) }),
    ...(chance(0.15) && { depends_on: [pickId()] }),
    ...(chance(0.15) && { for_each: [1, 2] }),
    ...(chance(0.05) && { timeout: 'soon' }),
  })
  /** Returns `nodes` with one random edit. Like the editor, it copies only the objects on the path to the change. */
  const applyRandomEdit = (nodes) => {
    const index = int(0, nodes.length - 1)
    const node = nodes[index]
    if (!node) return [createNode(1)]
    if (node.nodes && chance(0.6)) return nodes.with(index, { ...node, nodes: applyRandomEdit(node.nodes) })
    return pick([
      () => nodes.toSpliced(index, 1),
      () => nodes.toSpliced(index, 0, createNode(1)),
      () => nodes.toSpliced(index, 0, { ...node, id: chance(0.8) ? `n${count++}` : node.id }),
      () => nodes.with(index, { ...node, id: `n${count++}` }),
      () => nodes.with(index, { id: `n${count++}`, type: 'group', nodes: [node] }),
      () => nodes.toSpliced(index, 1, ...(node.nodes ?? [])),
      () => nodes.toSpliced(index, 0, node),
      () => nodes.toReversed(),
    ])()
  }
  return { initialNodes: times(2, 4, () => createNode(0)), applyRandomEdit }
}

const summarizeCheck = ({ plan, graph, problems }) => ({
  plan,
  locations: listAllSpecs(graph).map(({ location, references }) => [
    location,
    references.map((reference) => reference.location),
  ]),
  problems: problems.map((problem) => JSON.stringify(problem)).toSorted(),
})

test('checkDraft matches an uncached checkPlan after random edits and undos at any depth', async () => {
  for (const seed of listSeeds(150)) {
    const rng = createRng(seed)
    const { initialNodes, applyRandomEdit } = createRandomEditor(rng)
    const versions = [{ nodes: initialNodes }]
    for (let step = 0; step < 20; step++) {
      const draft = rng.chance(0.35) ? rng.pick(versions) : { nodes: applyRandomEdit(versions.at(-1).nodes) }
      versions.push(draft)
      const checked = rng.chance(0.1) ? await checkDraftAsync(draft) : checkDraft(draft)
      try {
        expect(summarizeCheck(checked)).toEqual(summarizeCheck(checkPlan(draft)))
      } catch (error) {
        throw annotateError(seed, draft, error)
      }
    }
  }
})

test('editing a node in a group does not recompile its siblings', () => {
  const [unchanged, changed] = ['kept', 'changed'].map((id) => ({ id, tool: 't' }))
  const compileSpecs = (...nodes) => listAllSpecs(checkDraft({ nodes: [{ id: 'g', type: 'group', nodes }] }).graph)
  const [before, after] = [compileSpecs(unchanged, changed), compileSpecs(unchanged, { ...changed, name: 'New' })]
  expect(after[1]).toBe(before[1])
  expect(after[2].source.name).toBe('New')
})

test('checkDraft rejects groups nested deeper than 20 levels, like checkPlan', () => {
  const createNestedGroup = (depth) =>
    depth ? { id: 'g', type: 'group', nodes: [createNestedGroup(depth - 1)] } : { id: 'a', tool: 't' }
  for (const depth of [20, 21, 25]) {
    const draft = { nodes: [createNestedGroup(depth)] }
    expect(summarizeCheck(checkDraft(draft))).toEqual(summarizeCheck(checkPlan(draft)))
    expect(checkDraft(draft).problems.some(({ code }) => code === 'too_large')).toBe(depth > 20)
  }
})
