import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { describe, expect, test } from 'vitest'
import { applyFix, listFixes } from '../../src/app/editing/fixes.ts'
import { extractJsonValues } from '../../src/formats/shared/model-reply.ts'
import { readPlan } from '../../src/formats/plan/plan-file.ts'
import { recognise } from '../../src/formats/recognise.ts'
import { criticalPath, run, writePlan, writeRun } from '../../src/index.ts'
import { runWithBudget } from '../../src/plan/expressions/budget.ts'
import { summarizeGraph } from '../../src/plan/check.ts'
import { ExpressionError } from '../../src/plan/expressions/path.ts'
import { isError } from '../../src/plan/problem.ts'
import { compileQuery } from '../../src/plan/expressions/query-syntax.ts'
import { selectValues } from '../../src/plan/expressions/query.ts'
import { importSinglePlan, importPlans } from '../support/imports.ts'

const CORPUS_DIRECTORY = process.env.DAGSCOPE_CORPUS
const readCorpusFile = (...path) => readFileSync(join(CORPUS_DIRECTORY, ...path), 'utf8')
const listExpectedResults = (directory) =>
  CORPUS_DIRECTORY ? Object.entries(JSON.parse(readCorpusFile(directory, 'expected.json')).files) : []

describe.skipIf(!CORPUS_DIRECTORY)('import corpus', () => {
  test.each(listExpectedResults('hugginggpt'))('HuggingGPT: %s', async (file, expected) => {
    const { known_tools: tools } = JSON.parse(readCorpusFile('hugginggpt', 'expected.json'))
    const [{ graph, problems }] = await importPlans(readCorpusFile('hugginggpt', file), { tools })
    const edges = graph.vertices.flatMap(({ outs }) => outs.map(({ from, to }) => [Number(from.name), Number(to.name)]))
    expect(summarizeGraph(graph)).toMatchObject({ nodes: expected.nodes, edges: expected.edges })
    expect(edges).toEqual(expected.edge_list)
    expect(problems.map(({ code }) => code)).toEqual(expected.valid ? [] : ['syntax'])
  })

  test.each(listExpectedResults('dagbench'))('DAGBench: %s', async (file, expected) => {
    const { plan, graph, problems } = await importSinglePlan(readCorpusFile('dagbench', file))
    expect(problems).toEqual([])
    expect(summarizeGraph(graph)).toMatchObject({ nodes: expected.nodes, edges: expected.edges })
    expect(graph.vertices.filter(({ ins }) => !ins.length)).toHaveLength(expected.sources)
    expect(graph.vertices.filter(({ outs }) => !outs.length)).toHaveLength(expected.sinks)
    const runHandle = run(plan, { simulate: true })
    const { duration_ms: duration, nodes } = await runHandle.result
    expect(duration).toBeCloseTo(expected.critical_path_ms, 3)
    expect(criticalPath(writeRun(runHandle.log))).toHaveLength(expected.critical_path_nodes)
    const totalWorkMs = Object.values(nodes).reduce((sum, node) => sum + node.ended_ms - node.started_ms, 0)
    expect(totalWorkMs).toBeCloseTo(expected.total_work_ms, 3)
  })

  test.each(listExpectedResults('taskbench'))('TaskBench: %s', async (file, expected) => {
    const tools = JSON.parse(readCorpusFile('taskbench', expected.tools)).nodes.map(({ id }) => id)
    const plans = await importPlans(readCorpusFile('taskbench', file), { tools })
    const getProblemKinds = ({ code, path, message }) => {
      if (path[0] !== 'edges') return code === 'unknown_dependency' ? 'dangling_ref' : code
      return [
        code === 'ambiguous_link' ? code : [],
        message.includes('No node is called') ? 'dangling_link' : [],
      ].flat()
    }
    const actualRows = plans.map(({ graph, problems }, index) => {
      const links = graph.vertices.flatMap(({ ins }) => ins)
      const kinds = new Set(problems.flatMap(getProblemKinds))
      if (links.some(({ from, to }) => from === to)) kinds.add('self_loop')
      expect(problems.map(({ line }) => line)).toEqual(problems.map(() => index + 1))
      const { nodes, edges } = summarizeGraph(graph)
      const counts = [
        nodes,
        edges,
        links.filter((link) => link.listed).length,
        links.filter((link) => link.read).length,
      ]
      return [index + 1, ...counts, [...kinds].toSorted()]
    })
    const rows = expected.rows.map(([line, , ...columns]) => [
      line,
      ...columns.slice(0, 4),
      columns[4].filter((kind) => kind !== 'link_cycle' && kind !== 'ref_cycle'),
    ])
    expect(actualRows).toEqual(rows)
  })

  test.each(listExpectedResults('taskbench'))(
    'repeatedly applying the first suggested fix makes each plan in %s valid, and it then simulates',
    async (file) => {
      for (let { draft, problems } of await importPlans(readCorpusFile('taskbench', file))) {
        expect(readPlan(writePlan(draft)).draft).toEqual(draft)
        for (let fixes = 0; problems.some(isError); fixes++) {
          expect(fixes).toBeLessThan(40)
          ;({ draft, problems } = readPlan(applyFix(draft, listFixes(problems.find(isError), draft)[0])))
        }
        expect((await run(draft, { simulate: true }).result).status).toBe('done')
      }
    },
  )

  test.each(listExpectedResults('llm-replies'))(
    'rejects a model reply that contains no plan: %s',
    async (file, expected) => {
      const text = readCorpusFile('llm-replies', file)
      if (expected.outcome === 'extracted') expect(extractJsonValues(text)[0].value).toEqual(expected.value)
      expect(['plan', 'reply']).toContain(recognise(text))
      expect((await importSinglePlan(text)).problems.some(isError)).toBe(true)
    },
  )

  test('JSONPath queries pass the compliance suite, except for names that start with a digit', () => {
    const failing = JSON.parse(readCorpusFile('jsonpath', 'cts.json')).tests.filter((testCase) => {
      try {
        const values = runWithBudget(() => selectValues(compileQuery(testCase.selector), testCase.document))
        return (
          testCase.invalid_selector ||
          !(testCase.results ?? [testCase.result]).some((expectedValues) => isDeepStrictEqual(expectedValues, values))
        )
      } catch (error) {
        return !(testCase.invalid_selector && error instanceof ExpressionError)
      }
    })
    expect(failing.map(({ selector }) => selector)).toEqual(['$.1'])
  })
})
