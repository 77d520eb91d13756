import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { parsePlan, replay, run, writeRun } from '../src/index.ts'
import { listProblems } from './support/plans.ts'

const casesDirectory = new URL('conformance/', import.meta.url)

function expectFields(actual, { error_has: errorSubstrings = [], nodes = {}, ...fields }) {
  for (const [field, value] of Object.entries(fields)) expect(actual[field], field).toEqual(value)
  for (const text of errorSubstrings) expect(actual.error).toContain(text)
  for (const [id, node] of Object.entries(nodes)) expectFields(actual.nodes[id], node)
}

describe.each(readdirSync(casesDirectory))('%s', (file) => {
  const cases = parse(readFileSync(new URL(file, casesDirectory), 'utf8'))
  test.each(cases.map((testCase) => [testCase.name, testCase]))(
    '%s',
    async (_, { plan, problems, expect: expected }) => {
      if (problems) return expect(listProblems(plan).map(({ code }) => code)).toEqual(problems)
      for (const seed of [1, 2, 3]) {
        const { result, log } = run(parsePlan(plan), { simulate: true, seed })
        const summary = await result
        expectFields(summary, expected)
        expect(replay(writeRun(log))).toEqual(summary)
      }
    },
  )
})
