import { expect, test } from 'vitest'
import { simulatePlan } from '../support/plans.ts'
import { createRng, annotateError, listSeeds } from './rng.ts'

// Each field name has one type, so that no two references impose conflicting constraints.
const FIELDS = { number: ['n', 'inner.n', 'rows[4].n'], text: ['s', 'inner.s', 'rows[0].s'] }

/**
 * Returns a plan with no scripted output, whose nodes reference each other directly and through every container type.
 */
function generateUnscriptedPlan(rng) {
  const objects = []
  const createPath = (kind, root = rng.pick(objects)) => `${root}.${rng.pick(FIELDS[kind])}`
  const createCondition = (root = rng.pick(objects)) =>
    rng.pick([
      `${createPath('number', root)} ${rng.pick(['<', '>=', '==', '!='])} ${rng.int(-5, 5)}`,
      `${createPath('number', root)} > ${createPath('number')}`,
      `${createPath('text', root)} == 'hot' || ${createPath('number')} < 0`,
      `search(${createPath('text', root)}, 'a+b')`,
      `length(${root}.rows) > 1 && !${root}.absent`,
    ])
  const createParams = (root) => ({
    a: `{{ ${createPath('text', root)} }}`,
    b: `{{ ${rng.pick(objects)}.rows[*].n }}!`,
  })
  const pickNodeName = () => rng.pick(objects.filter((root) => /^\$\.\w+$/.test(root))).slice(2)
  const kinds = [
    (id) => [{ tool: 't', params: createParams(), condition: createCondition() }, id],
    (id) => [{ tool: 't', accept: `$.${id}.score > 3` }, id],
    (id) => [{ tool: 't', race_group: `race_${id}` }, `race_${id}`],
    (id) => [{ tool: 't', for_each: `${rng.pick(objects)}.items`, params: createParams('$.item') }, `${id}[1]`],
    (id) => [{ tool: 't', repeat: { until: `$.${id}.ok`, max: 3 }, params: createParams('$.previous') }, id],
    (id) => [{ type: 'group', nodes: [{ id: 'child', tool: 't', params: createParams() }] }, `${id}.child`],
    (id) => [{ type: 'group', nodes: [{ id: 'child', tool: 't' }], output: '{{ $.child.result }}' }, id],
    (id) => [{ type: 'aggregate', depends_on: [pickNodeName()], params: { mode: rng.pick(['first', 'merge']) } }, id],
    (id, from = pickNodeName()) => [{ type: 'aggregate', depends_on: [from] }, `${id}.${from}`],
    () => [{ type: 'branch', cases: [{ name: 'yes', when: createCondition() }] }, 'n0'],
  ]
  const nodes = rng.times(2, 8, (index) => {
    const id = `n${index}`
    const [fields, root] = index ? rng.pick(kinds)(id) : [{ tool: 't' }, id]
    objects.push(`$.${root}`)
    return { id, ...fields }
  })
  return { nodes, output: createParams() }
}

test('a plan with no scripted output simulates to completion', { timeout: 0 }, async () => {
  for (const seed of listSeeds(400)) {
    const plan = generateUnscriptedPlan(createRng(seed))
    const { status, error, nodes } = await simulatePlan(plan)
    const errors = [error, ...Object.values(nodes).map((node) => node.error)].filter(Boolean)
    try {
      expect({ status, errors }).toEqual({ status: 'done', errors: [] })
    } catch (failure) {
      throw annotateError(seed, plan, failure)
    }
  }
})

test('a mock output matches the schema, satisfies the first condition, has three array items, and is marked', async () => {
  const properties = { mood: { enum: ['calm', 'wild'] }, tags: { type: 'array', items: { type: 'integer' } } }
  const { nodes } = await simulatePlan({
    nodes: [
      { id: 'a', type: 'think', params: { prompt: 'hi', schema: { type: 'object', properties } } },
      { id: 'wild', tool: 't', condition: "$.a.mood == 'wild'" },
      { id: 'calm', tool: 't', condition: "$.a.mood == 'calm'" },
    ],
  })
  expect(nodes.a).toMatchObject({ made_up: true, output: { mood: 'wild', tags: [1, 1, 1] } })
})
