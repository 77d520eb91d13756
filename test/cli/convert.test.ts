import { readdirSync, readFileSync } from 'node:fs'
import { Validator } from '@cfworker/json-schema'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { createCliWorkspace } from '../support/cli.ts'
import { readPlanFixture } from '../support/imports.ts'

const createTaskBenchLine = (request, reference) =>
  JSON.stringify({ user_request: request, task_nodes: [{ task: 'Hear' }, { task: 'Say', arguments: [reference] }] })
const MULTI_PLAN_FILE = [createTaskBenchLine('Good', '<node-0>'), createTaskBenchLine('Bad', '<node-1>')].join('\n')

test('check reports every plan in a file, and other commands require a #number selector', async () => {
  const { dagscope, json, read } = createCliWorkspace({ 'many.jsonl': MULTI_PLAN_FILE })
  const checkResult = await json(['check', 'many.jsonl'])
  expect(checkResult).toMatchObject({ code: 2, value: { valid: false, format: 'taskbench' } })
  expect(checkResult.value.plans).toMatchObject([
    { number: 1, title: 'Good', valid: true, nodes: 2, edges: 1 },
    {
      number: 2,
      valid: false,
      problems: expect.arrayContaining([expect.objectContaining({ code: 'cycle', line: 2 })]),
    },
  ])
  expect((await dagscope(['check', 'many.jsonl'])).stdout).toMatch(/#1: valid[^]*#2: 1 error[^]*1 of 2 plans are valid/)
  expect(await dagscope(['run', 'many.jsonl'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/many\.jsonl#1[^]*#2 {2}Bad/),
  })
  expect((await json(['run', 'many.jsonl#1', '--simulate'])).value.status).toBe('done')
  expect((await dagscope(['check', 'many.jsonl#3'])).stderr).toContain('the last entry is #2')
  expect((await dagscope(['run', 'many.jsonl#1', '--simulate', '--out', 'many.jsonl', '--force'])).code).toBe(2)
  expect(read('many.jsonl')).toBe(MULTI_PLAN_FILE)
})

test('convert prints an invalid plan and exits with 2', async () => {
  const { dagscope } = createCliWorkspace({ 'many.jsonl': MULTI_PLAN_FILE })
  const { code, stdout, stderr } = await dagscope(['convert', 'many.jsonl#2', '--to', 'plan'])
  expect([code, parse(stdout).nodes[1].params]).toEqual([2, { arg1: '{{ $.say }}' }])
  expect(stderr).toMatch(/note: [^]*\[cycle]/)
})

test('runs a Mermaid flowchart, and converts the run to every other format', async () => {
  const { dagscope, json, write, read } = createCliWorkspace()
  await dagscope(['run', '-', '--simulate', '--out', 'run'], { input: readPlanFixture('langgraph/fan-out.mmd') })
  for (const to of ['plan', 'mermaid', 'otlp', 'html'])
    write(to, (await dagscope(['convert', 'run', '--to', to])).stdout)
  for (const file of ['plan', 'mermaid', 'otlp'])
    expect((await json(['check', file])).value).toMatchObject({ valid: true, nodes: 4, edges: 4 })
  expect(read('mermaid')).toContain('class split,left,right,merge done')
  expect(read('html')).toContain(read('run'))
  expect(read('otlp')).not.toContain('made-up split')
  expect((await dagscope(['convert', 'run', '--to', 'otlp', '--content'])).stdout).toContain('made-up split')
  expect((await json(['replay', 'otlp'])).value.nodes.merge.status).toBe('done')

  const trace = read('otlp')
  expect((await dagscope(['resume', 'otlp'])).stderr).toContain('cannot be resumed')
  expect(read('otlp')).toBe(trace)
  expect((await dagscope(['replay', 'mermaid'])).stderr).toContain('is a plan from Mermaid, not a run')
  expect(await dagscope(['convert', 'plan', '--to', 'html'])).toMatchObject({ code: 2, stdout: '' })
})

test('convert rejects a plan that contains an API key', async () => {
  const params = { url: 'https://example.com', headers: { authorization: 'Bearer sk-abcdefghijklmnopqrstuvwx' } }
  const { dagscope } = createCliWorkspace({ plan: { nodes: [{ id: 'a', tool: 'http', params }] } })
  const { code, stdout, stderr } = await dagscope(['convert', 'plan', '--to', 'plan'])
  expect([code, stdout]).toEqual([2, ''])
  expect(stderr).toContain('key_in_plan')
})

test('schema prints the packaged schema, which accepts the examples and rejects invalid nodes', async () => {
  const { dagscope, json } = createCliWorkspace({ 'plan.json': { $schema: './plan.schema.json', nodes: [] } })
  const { stdout } = await dagscope(['schema'])
  expect(stdout).toBe(readFileSync('dist/site/plan.schema.json', 'utf8'))
  const matchesSchema = (plan) => new Validator(JSON.parse(stdout), { defaultDraft: '7' }).validate(plan).valid
  for (const file of readdirSync('src/app/examples').filter((name) => /(?<!broken)\.yaml$/.test(name)))
    expect(matchesSchema(parse(readFileSync(`src/app/examples/${file}`, 'utf8'))), file).toBe(true)
  const createNestedPlan = (node) => ({ nodes: [{ id: 'g', type: 'group', nodes: [{ id: 'a', tool: 't', ...node }] }] })
  expect(matchesSchema(createNestedPlan({ id: '天气-1_a' }))).toBe(true)
  for (const invalidFields of [{ id: 'a b' }, { id: 'input' }, { timeout: 5 }, { tol: 't' }])
    expect(matchesSchema(createNestedPlan(invalidFields))).toBe(false)
  expect((await json(['check', 'plan.json'])).value.valid).toBe(true)
})

test('the built library reads and writes the formats', async () => {
  const { convert, importFile, parsePlan, recognise, run, writeRun } = await import('../../dist/lib/index.js')
  expect(parsePlan(readPlanFixture('llmcompiler.txt')).nodes).toHaveLength(4)
  expect(() => parsePlan(MULTI_PLAN_FILE)).toThrow('contains 2 plans')
  expect((await importFile(MULTI_PLAN_FILE)).map(({ title, problems }) => [title, problems.length])).toEqual([
    ['Good', 0],
    ['Bad', 1],
  ])
  const [{ plan }] = await importFile(readPlanFixture('langgraph/react.mmd'))
  const handle = run(plan, { simulate: true })
  await handle.result
  const runFile = writeRun(handle.log)
  expect(await convert(runFile, 'html')).toMatch(/^<!doctype html>/)
  expect(recognise(await convert(plan, 'mermaid'))).toBe('mermaid')
  expect(recognise((await importFile(await convert(runFile, 'otlp')))[0].run)).toBe('run')
})
