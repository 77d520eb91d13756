import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { readPlan } from '../../src/formats/plan/plan-file.ts'
import { importFile, run } from '../../src/index.ts'
import { CONTENT_SECURITY_POLICY } from '../../src/node/server/content-security-policy.ts'
import { filterBlocksByLanguage } from './blocks.ts'

const examples = filterBlocksByLanguage('yaml').map((block) => ({ ...block, value: parse(block.code) }))
const listPlanErrors = (code) => readPlan(code).problems.filter(({ severity }) => severity === 'error')

test.for(examples.filter(({ value }) => value.nodes))('the plan at $at is valid, and simulates', async ({ code }) => {
  expect(listPlanErrors(code)).toEqual([])
  expect((await run(code, { simulate: true }).result).status).toMatch(/done|degraded/)
})

test.for(examples.filter(({ value }) => !value.nodes))(
  'the nodes at $at have no errors except unknown dependencies',
  ({ code }) => expect(listPlanErrors(code).filter((problem) => problem.code !== 'unknown_dependency')).toEqual([]),
)

test.for(filterBlocksByLanguage('json', 'jsonl'))('the JSON at $at parses', ({ code }) => {
  // Split JSON Lines at each line that starts an object.
  for (const text of code.split(/\n(?=\{)/)) expect(() => JSON.parse(text)).not.toThrow()
})

test.for(filterBlocksByLanguage('mermaid'))('the flowchart at $at imports', async ({ code }) => {
  const [{ plan, problems }] = await importFile(code)
  expect(plan.nodes).not.toEqual([])
  expect(problems.filter(({ severity }) => severity === 'error')).toEqual([])
})

test('the docs contain the current content security policy', () =>
  expect(filterBlocksByLanguage('text').map(({ code }) => code.trim())).toContain(CONTENT_SECURITY_POLICY))
