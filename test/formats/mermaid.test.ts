import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { writeMermaid } from '../../src/formats/mermaid/write.ts'
import { compilePlan } from '../../src/formats/plan/plan-file.ts'
import { readRun } from '../../src/formats/run-file/run-file.ts'
import { run, writeRun } from '../../src/index.ts'
import { listSpecEntries } from '../../src/plan/ids.ts'
import { isError } from '../../src/plan/problem.ts'
import { formatProblems, readPlanFixture, importSinglePlan, importPlans } from '../support/imports.ts'
import { readdirSync, readFileSync } from 'node:fs'

/**
 * Runs `plan` with stub tools that return their next entry in `answers`. Returns the run status and the tools called,
 * in order.
 */
async function runAndListVisits(plan, answers, input?) {
  const visited = []
  const tools = {}
  for (const [, { source }] of listSpecEntries(compilePlan(plan).graph))
    if (source.tool) tools[source.tool] = () => (visited.push(source.tool), answers[source.tool]?.shift() ?? 'ok')
  const { status } = await run(plan, { tools, input }).result
  return [status, ...visited].join(' ')
}

const createRouteAnswers = (...names) => names.map((name) => ({ next: name }))

describe('LangGraph chart import', () => {
  test.each([
    ['react', { agent: createRouteAnswers('continue', 'continue', 'end') }, 'agent tools agent tools agent'],
    ['fan-out', {}, 'split left right merge'],
    [
      'supervisor',
      { supervisor: createRouteAnswers('coder', 'researcher', 'report') },
      'supervisor coder supervisor researcher supervisor report',
    ],
    [
      'self-rag',
      {
        grade: createRouteAnswers('rewrite', 'generate', 'generate'),
        generate: createRouteAnswers('not supported', 'not useful', 'useful'),
      },
      'retrieve grade rewrite retrieve grade generate generate rewrite retrieve grade generate',
    ],
    ['subgraphs', { agent: createRouteAnswers('continue', 'end') }, 'input fetch agent tools agent publish'],
  ])('%s runs its nodes in graph order and simulates to completion', async (name, answers, order) => {
    const { plan, problems } = await importSinglePlan(readPlanFixture(`langgraph/${name}.mmd`))
    expect(problems).toEqual([])
    expect(await runAndListVisits(plan, answers)).toBe(`done ${order}`)
    expect((await run(plan, { simulate: true }).result).status).toBe('done')
  })

  test('reads an initial branch from the input and preserves node names, with or without styles', async () => {
    const styled = readPlanFixture('langgraph/router.mmd')
    for (const text of [styled, styled.replace(/^\t\S+\(.*\n/gm, '')]) {
      const { plan } = await importSinglePlan(text)
      expect(await runAndListVisits(plan, {})).toBe('done web search answer')
      expect(await runAndListVisits(plan, {}, { route: 'docs' })).toBe('done 检索 answer')
    }
  })

  test('imports subgraphs as groups and lists the dropped features', async () => {
    const { graph, changes } = await importSinglePlan(readPlanFixture('langgraph/subgraphs.mmd'))
    expect(listSpecEntries(graph).map(([id]) => id)).toContain('research/solve/agent_loop/tools')
    expect(changes.map(({ message }) => message)).toContain('"__interrupt = before" on publish was omitted.')
  })

  test('a random graph with nested and multi-entry loops runs the same nodes as a direct traversal', async () => {
    const targets = fc.uniqueArray(fc.integer({ min: 0, max: 6 }), { minLength: 1, maxLength: 3 })
    const getName = (index) => (index === 6 ? '__end__' : `n${index}`)
    await fc.assert(
      fc.property(
        fc.array(targets, { minLength: 6, maxLength: 6 }),
        fc.iterator(fc.nat(), { minLength: Infinity }),
        async (outs, randomNumbers) => {
          const reached = new Set([0])
          for (const from of reached) for (const to of outs[from] ?? []) reached.add(to)
          const links = [...reached].flatMap((from) =>
            (outs[from] ?? []).map((to) => `${getName(from)} ${outs[from].length > 1 ? '-.->' : '-->'} ${getName(to)}`),
          )
          const [expectedPath, answers] = [[], {}]
          for (let currentIndex = 0; currentIndex !== 6;) {
            fc.pre(expectedPath.push(getName(currentIndex)) < 20)
            const to = outs[currentIndex][randomNumbers.next().value % outs[currentIndex].length]
            ;(answers[getName(currentIndex)] ??= []).push({ next: getName(to) })
            currentIndex = to
          }
          const { plan, problems } = await importSinglePlan(['graph TD', '__start__ --> n0', ...links].join('\n'))
          // Only a cycle with no exit is invalid.
          const canReachEnd = new Set([6])
          for (const to of canReachEnd) for (const from of reached) if (outs[from]?.includes(to)) canReachEnd.add(from)
          fc.pre(canReachEnd.size === reached.size)
          expect(problems).toEqual([])
          expect(await runAndListVisits(plan, answers)).toBe(`done ${expectedPath.join(' ')}`)
        },
      ),
      { seed: 1, numRuns: Number(process.env.N ?? 300) },
    )
  })
})

describe('handwritten flowchart import', () => {
  const chart = `flowchart TD
    A[Read the ticket] --> B{Urgent?}
    B -->|Yes| C["Page #quot;on-call#quot;<br>now"]
    B -- No --> D([Reply])
    C --> D`

  test('imports a diamond as a branch whose cases both reach the join node', async () => {
    const { plan, problems } = await importSinglePlan(chart)
    expect(problems).toEqual([])
    expect(plan.nodes[2].name).toBe('Page "on-call" now')
    expect(await runAndListVisits(plan, { read_the_ticket: [{ B: 'Yes' }] })).toBe(
      'done read_the_ticket page_on_call_now reply',
    )
    expect(await runAndListVisits(plan, { read_the_ticket: [{ B: 'No' }] })).toBe('done read_the_ticket reply')
  })

  test('imports a subgraph as a group unless that would create a cycle', async () => {
    const importNodeIds = async (links) =>
      listSpecEntries((await importSinglePlan(`graph LR\nsubgraph G\na\nb\nend\n${links}`)).graph).map(([id]) => id)
    expect(await importNodeIds('a --> c')).toEqual(['G', 'G/a', 'G/b', 'c'])
    expect(await importNodeIds('a --> c --> b')).toEqual(['a', 'b', 'c'])
  })

  test('reports the line number of a cycle with no exit and of a syntax error', async () => {
    expect(formatProblems(await importSinglePlan('graph LR\n\na --> b --> a'))).toEqual(['3: cycle in a'])
    expect(formatProblems(await importSinglePlan('# Notes\n```mermaid\ngraph LR\na --> b\nb --> [\n```'))).toEqual([
      '5: syntax',
    ])
    expect((await importSinglePlan('```mermaid\nsequenceDiagram\n```')).problems[0].message).toMatch(
      /Expected a Mermaid flowchart/,
    )
  })

  test('imports each flowchart in a Markdown file as a plan', async () => {
    const fenced = ['graph LR\na', 'pie\n"a": 1', 'graph LR\nb --> c'].map((text) => `\`\`\`mermaid\n${text}\n\`\`\``)
    const plans = await importPlans(fenced.join('\n\nSome words.\n\n'))
    expect(plans.map(({ plan }) => plan.nodes.length)).toEqual([1, 2])
  })
})

describe('Mermaid export', () => {
  const describeNodes = (graph) =>
    listSpecEntries(graph).map(([id, { source, raceGroup }]) => [
      id,
      source.type ?? 'tool',
      source.tool,
      source.name,
      raceGroup,
    ])
  const listLinks = (graph) =>
    graph.vertices.flatMap(({ ins }) => ins.map(({ from, to, hard }) => `${from.name} ${to.name} ${hard}`)).toSorted()
  const examplesDirectory = new URL('../../src/app/examples/', import.meta.url)

  test.each(readdirSync(examplesDirectory).filter((file) => /(?<!broken)\.yaml$/.test(file)))(
    '%s and its run round-trip through Mermaid',
    async (file) => {
      const compiled = compilePlan(readFileSync(new URL(file, examplesDirectory), 'utf8'))
      const reimported = await importSinglePlan(writeMermaid(compiled))
      expect(reimported.problems.filter(isError)).toEqual([])
      expect(reimported.plan.name).toBe(compiled.plan.name)
      expect(describeNodes(reimported.graph).toSorted()).toEqual(describeNodes(compiled.graph).toSorted())
      expect(listLinks(reimported.graph)).toEqual(listLinks(compiled.graph))

      const runHandle = run(compiled.plan, { simulate: true, seed: 1 })
      const { nodes } = await runHandle.result
      const state = readRun(writeRun(runHandle.log))
      const chart = writeMermaid(state.compiled, state)
      expect(chart).toContain('simulated run')
      expect(chart.match(/<small>[^<]*\b(done|failed|skipped|cancelled)\b/g).length).toBeGreaterThanOrEqual(
        Object.keys(nodes).length,
      )
      expect((await importSinglePlan(chart)).problems.filter(isError)).toEqual([])
    },
  )

  test('round-trips arbitrary ids and labels', async () => {
    const createStringArbitrary = (...units) =>
      fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 5 })
    const id = createStringArbitrary(
      'end',
      'graph',
      'style',
      'class',
      'click',
      'default',
      'direction',
      'TB',
      '-',
      '_',
      'x',
      'o',
      'v',
      '1',
      '天',
      'é',
      '_x2f_',
      'a',
      '_self',
    )
    const label = createStringArbitrary(
      ...'"#&;<>[]{}|`*_%\\$()\'@:',
      '<img src=x onerror=alert(1)>',
      '&lt;',
      '#35;',
      '%%{init: {}}%%',
      'a b',
      '😀',
      'direction TB',
      '```mermaid',
      '-->',
    )
    await fc.assert(
      fc.property(fc.uniqueArray(id, { minLength: 3, maxLength: 3 }), label, async ([a, b, c], text) => {
        const nodes = [
          { id: a, name: text, type: 'branch', cases: [{ name: 'x' }] },
          { id: b, name: text, type: 'group', depends_on: [a], nodes: [{ id: c, tool: text }] },
        ]
        fc.pre(!/\{\{\$/.test(text))
        const compiled = compilePlan({ name: text, nodes })
        const chart = writeMermaid(compiled)
        expect(chart.replace(/<\/?(br|small)>/g, '')).not.toContain('<')
        const reimported = await importSinglePlan(chart)
        expect(reimported.problems, chart).toEqual([])
        expect([reimported.plan.name, describeNodes(reimported.graph), listLinks(reimported.graph)]).toEqual([
          text,
          describeNodes(compiled.graph),
          listLinks(compiled.graph),
        ])
      }),
      { seed: 1, numRuns: Number(process.env.N ?? 300) },
    )
  })
})
