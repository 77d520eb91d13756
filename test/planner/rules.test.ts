import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { planPrompt } from '../../src/index.ts'
import { planByRules } from '../../src/planner/rules.ts'
import { simulatePlan } from '../support/plans.ts'

const CASES = Object.entries(parse(readFileSync(new URL('prompts.yaml', import.meta.url), 'utf8')))

function formatNodeSummary({ id, race_group, params, depends_on, soft_depends_on, condition }) {
  const subject = params.query ?? params.city ?? params.topic ?? params.url
  const parts = [
    depends_on && `< ${depends_on}`,
    soft_depends_on && `~ ${soft_depends_on}`,
    condition && `if ${condition}`,
  ]
  return [`${race_group ?? id}${subject ? `(${subject})` : ''}`, ...parts].filter(Boolean).join(' ')
}

async function generateValidPlan(prompt) {
  const { plan, problems, madeBy } = await planPrompt(prompt, { mode: 'plan' })
  expect(madeBy).toBe('rules')
  expect(problems.filter(({ code }) => code !== 'unknown_tool')).toEqual([])
  expect((await simulatePlan(plan)).status).toBe('done')
  return plan
}

test.each(CASES)('generates the expected plan for %j', async (prompt, expected) => {
  const { name } = await generateValidPlan(prompt)
  const { nodes } = planByRules(prompt)
  expect([...new Set(nodes.map(formatNodeSummary))].join('; ')).toBe(expected)
  expect(name).toMatch(/keyword rules|关键词规则/)
})

test('any combination of prompt fragments produces a valid plan', async () => {
  const fragments = CASES.flatMap(([prompt]) => prompt.split(/(?<=[,，.]| and )/))
  const fragmentsArbitrary = fc.array(fc.constantFrom(...fragments, '{', '{$'), { minLength: 1, maxLength: 8 })
  await fc.assert(
    fc.property(fragmentsArbitrary, async (parts) => void (await generateValidPlan(parts.join('')))),
    { seed: 1, numRuns: 1000 },
  )
})
