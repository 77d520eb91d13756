import { expect, test } from 'vitest'
import { applyFix, describeFix, listFixes } from '../../src/app/editing/fixes.ts'
import { readPlan } from '../../src/formats/plan/plan-file.ts'

test.each([
  [{ timeout: 5 }, ['Use “5s”', 'Use “5ms”']],
  [{ simulate: { attempts: [{ latency: '250' }] } }, ['Use “250s”', 'Use “250ms”']],
  [{ retry: { max_atempts: 2 } }, ['Rename it to “max_attempts”', 'Remove max_atempts']],
  [{ timeout: '1s', timeot: '2s' }, ['Remove timeot']],
  [{ on_failure: 'contine' }, ['Use “continue”']],
  [{ condition: 5 }, ['Remove condition']],
])("a node with %j gets the fixes %j, independent of the problem's message", (fields, expectedFixes) => {
  const { draft, problems } = readPlan({ nodes: [{ id: 'a', tool: 't', ...fields }] })
  const fixes = listFixes({ ...problems[0], message: '' }, draft)
  expect(fixes.map(describeFix)).toEqual(expectedFixes)
  for (const fix of fixes) expect(readPlan(applyFix(draft, fix)).problems).toEqual([])
})
