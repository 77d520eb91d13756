import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { applyFix, describeFix, listFixes } from '../../src/app/editing/fixes.ts'
import { readPlan } from '../../src/formats/plan/plan-file.ts'
import { recognise } from '../../src/formats/recognise.ts'
import { run } from '../../src/index.ts'
import { summarizeGraph } from '../../src/plan/check.ts'
import { formatProblems, readPlanFixture, importSinglePlan, importPlans } from '../support/imports.ts'

const importNodeParams = async (text) => (await importSinglePlan(text)).draft.nodes.map(({ params }) => params)
const createTaskBenchRecord = (nodes, links = []) =>
  JSON.stringify({
    user_request: 'Dub it',
    task_nodes: nodes.map(([task, ...args]) => ({ task, arguments: args })),
    task_links: links.map(([source, target]) => ({ source, target })),
  })

test.each([
  ['plan', '{ "input": { "resourceSpans": [], "task_nodes": [] }, "nodes": [] }'],
  ['plan', '{ "network": "typo", "nodes": [] }'],
  ['plan', 'goal: |\n  1. search("x")\n  #E1 = A[b]\nnodes: []'],
  ['plan', '# Steps\n- id: a\n  name: |\n    1. search("x")'],
  ['plan', '[{ "id": "a", "task": "say why", "tool": "t", "args": {} }]'],
  ['reply', readPlanFixture('model-reply.txt')],
  ['otlp', '\uFEFF[\r\n  {\r\n    "resourceSpans": ['],
  ['hugginggpt', 'Here it is:\n```json\n[{"task": "a", "id": 0, "dep": [-1], "args": {}}]\n```'],
  ['taskbench', '{"id": "1", "user_request": "x", "result": {"task_nodes": []}}'],
  ['mermaid', '%%{init: {"theme": "dark"}}%%\r\n%% a comment\r\nflowchart LR\r\na --> b'],
  ['otlp', '// Saved from Tempo\n{"trace": {"resourceSpans": []}}'],
  ['dagbench', '```json\n{"task_graph": {}}\n```\n'],
  ['mermaid', 'graph TD; a-->b'],
  ['mermaid', 'flowchart LR A --> B'],
])('detects the format %s for %j', (format, text) => expect(recognise(text)).toBe(format))

test.each([
  ['llmcompiler.txt', 4, 5],
  ['rewoo.txt', 3, 2],
])('%s is valid and simulates to completion with any line ending', async (file, nodes, edges) => {
  const { plan, graph, problems } = await importSinglePlan(readPlanFixture(file))
  expect(problems).toEqual([])
  expect(summarizeGraph(graph)).toMatchObject({ nodes, edges })
  expect(plan.goal).toMatch(/\?$/)
  expect((await run(plan, { simulate: true }).result).status).toBe('done')
  for (const lineEnding of ['\r\n', '\r'])
    expect((await importSinglePlan(`\uFEFF${readPlanFixture(file).replaceAll('\n', lineEnding)}`)).plan).toEqual(plan)
})

describe('LLMCompiler', () => {
  test.each([
    [`"a, b", 'it\\'s', 3, [$1, "\${1}"]`, { arg1: 'a, b', arg2: "it's", arg3: 3, arg4: ['{{ $.1 }}', '{{ $.1 }}'] }],
    ['query="x (y", opts={"n": None}', { query: 'x (y', opts: { n: null } }],
    ["Ronaldo's kids (all), by age", { arg1: "Ronaldo's kids (all), by age" }],
    ['"$1 costs $1.50 or $500, not {{ $.x }}"', { arg1: '{{ $.1 }} costs $1.50 or $500, not { { $.x }}' }],
    ['12345678901234567890,\n  007', { arg1: '12345678901234567890', arg2: '007' }],
  ])('parses the arguments %s', async (argumentText, params) => {
    expect((await importNodeParams(`1. a()\n2. b(${argumentText})\n3. join()`))[1]).toEqual(params)
  })

  test('ignores a parenthesized remark after a step', async () => {
    expect((await importNodeParams('1. search("Everest") (the mountain)\n2. join()'))[0]).toEqual({ arg1: 'Everest' })
  })

  test('reports the line number of each error', async () => {
    expect(formatProblems(await importSinglePlan('1. a("x")\n2. b($7)'))).toEqual(['2: unknown_dependency in 2'])
    expect(formatProblems(await importSinglePlan('1. a("x")\n2. b("cut o'))).toEqual(['2: syntax'])
    expect(formatProblems(await importSinglePlan('1. a("x")\n2. look it up\n3. join()'))).toEqual(['2: syntax'])
  })

  test('starts a new plan when the step numbers restart', async () => {
    const plans = await importPlans('Question: One\n1. a()\n2. join()\n###\nQuestion: Two\n1. b()')
    expect(plans.map(({ plan }) => [plan.goal, plan.nodes.length])).toEqual([
      ['One', 2],
      ['Two', 1],
    ])
  })
})

describe('ReWOO', () => {
  test('parses #E10 as step 10, not as #E1 followed by 0', async () => {
    const steps = Array.from({ length: 10 }, (_, index) => `Plan: Step. #E${index + 1} = Google[x]`)
    const params = await importNodeParams([...steps, '#E11 = Calculator[[#E1]+#E10]'].join('\n'))
    expect(params.at(-1)).toEqual({ input: '[{{ $.E1 }}]+{{ $.E10 }}' })
  })

  test('accepts unbalanced brackets in free text', async () => {
    expect(await importNodeParams('#E1 = A[x in [0, 1)]\nPlan: Next.\n#E2 = B[(0, 1]]')).toEqual([
      { input: 'x in [0, 1)' },
      { input: '(0, 1]' },
    ])
  })
})

describe('HuggingGPT', () => {
  const [first, second] = [
    '{"task": "a", "id": 0, "dep": [-1], "args": {}}',
    '{"task": "b", "id": 1, "dep": [0], "args": {"x": "<GENERATED>-0"}}',
  ]

  test('reports misplaced brackets as a syntax error and still imports the tasks', async () => {
    const read = await importSinglePlan(`[${first} }},\n${second}]`)
    expect(formatProblems(read)).toEqual(['1: syntax'])
    expect(read.draft.nodes[1]).toEqual({ id: '1', tool: 'b', params: { x: '{{ $.0 }}' }, depends_on: ['0'] })
  })

  test.each([`[${first}, ${second.slice(0, 20)}`, `[${first},\n${second}`, `[\n${first},\n${second}\n`])(
    'rejects a truncated task list',
    async (text) => {
      expect((await importSinglePlan(text)).draft).toBeNull()
    },
  )
})

describe('TaskBench', () => {
  const listFirstProblemFixes = ({ problems, draft }) => listFixes(problems[0], draft)

  test('suggests each matching node for a link to a tool that two nodes use', async () => {
    const read = await importSinglePlan(createTaskBenchRecord([['Crop'], ['Crop'], ['Save']], [['Crop', 'Save']]))
    expect(formatProblems(read)).toEqual(['1: ambiguous_link in save'])
    expect(listFirstProblemFixes(read).map(describeFix)).toEqual([
      'Add the edge crop → save',
      'Add the edge crop_2 → save',
      'Remove the edge',
    ])
    const fixed = readPlan(applyFix(read.draft, listFirstProblemFixes(read)[1]))
    expect([fixed.problems, fixed.plan.nodes[2].depends_on]).toEqual([[], ['crop_2']])
  })

  test('suggests the link source as the fix for a self-reference', async () => {
    const read = await importSinglePlan(
      createTaskBenchRecord([['Hear'], ['Say', { name: 'text', value: '<node-1>.output' }]], [['Hear', 'Say']]),
    )
    expect(applyFix(read.draft, listFirstProblemFixes(read)[0]).nodes[1].params).toEqual({ text: '{{ $.hear }}' })
  })

  test('reports a malformed line without affecting the other plans', async () => {
    const validRecord = createTaskBenchRecord([['Hear']])
    expect(
      (await importPlans([validRecord.slice(0, 50), validRecord, '', '{"id": 3}', validRecord].join('\n'))).map(
        formatProblems,
      ),
    ).toEqual([['1: syntax'], [], ['4: schema'], []])
  })
})

test('simulates a DAGBench graph in its critical path duration, and reports a link to an unknown task', async () => {
  const tasks = [
    { name: 'a.1', cost: 2.5 },
    { name: 'b', cost: 1e-7 },
    { name: 'c', cost: 4 },
  ]
  const createGraph = (target) =>
    JSON.stringify({ task_graph: { tasks, dependencies: [{ source: 'a.1', target, size: 8 }] } })
  const { plan, changes } = await importSinglePlan(createGraph('c'))
  expect((await run(plan, { simulate: true }).result).duration_ms).toBe(6.5)
  expect(changes.map(({ message }) => message)).toContain('A dependency’s "size" was omitted.')
  expect(formatProblems(await importSinglePlan(createGraph('zzz')))).toEqual(['1: unknown_dependency in a_1'])
})

test('returns at least one plan or problem and never throws for randomly corrupted input', async () => {
  const samples = [
    ...['llmcompiler.txt', 'rewoo.txt', 'langgraph/subgraphs.mmd', 'langgraph/self-rag.mmd'].map(readPlanFixture),
    'graph LR\nsubgraph G\na --> b{x}\nend\nb -->|y| c --> G\nb -.-> d\n%% dagscope\nclass G race\nclass b branch',
    'graph LR\nsubgraph G\na --> b{x}\nsubgraph H\ne\nend\nend\nb -->|y| c --> G\nb -.-> d --> H',
    `${createTaskBenchRecord(
      [
        ['A', '<node-1>'],
        ['A', { name: 'n', value: 1 }],
      ],
      [['A', ['B']]],
    )}\n${createTaskBenchRecord([['B']])}`,
    '[{"task": "a", "id": 0, "dep": [-1], "args": {}}, {"task": "b", "id": 1, "dep": [0], "args": {"x": "<GENERATED>-0"}}]',
    '{"task_graph": {"tasks": [{"name": "a", "cost": 1}], "dependencies": [{"source": "a", "target": "b"}]}}',
  ]
  const token = fc.constantFrom(
    '',
    'null',
    '[]',
    '{}',
    '{"toString": 1}',
    '"__proto__"',
    '1e99',
    '\n',
    '}',
    'end',
    'G',
    'a',
    '```',
  )
  const changes = fc.array(fc.tuple(fc.nat(), token), { minLength: 1, maxLength: 3 })
  await fc.assert(
    fc.property(fc.constantFrom(...samples), changes, async (sample, edits) => {
      const tokens = sample.match(/"[^"]*"|\w+|[^]/g)
      for (const [index, replacement] of edits) tokens[index % tokens.length] = replacement
      const plans = await importPlans(tokens.join(''))
      expect(plans.length).toBeGreaterThan(0)
      for (const { draft, problems } of plans) expect(draft ?? problems[0]).toBeDefined()
    }),
    { seed: 1, numRuns: Number(process.env.DAGSCOPE_RUNS ?? 2000) },
  )
}, 300_000)
