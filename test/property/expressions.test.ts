import { expect, test } from 'vitest'
import { evaluateAt } from '../../src/analysis/explain/operands.ts'
import { RunHistory } from '../../src/core/log/history.ts'
import { readRun } from '../../src/formats/run-file/run-file.ts'
import { replay, run, why, writeRun } from '../../src/index.ts'
import { createRng, annotateError, listSeeds } from './rng.ts'
import {
  generateCondition,
  generateExtremeValue,
  generatePath,
  generateTemplate,
  generateValue,
} from './random-expression.ts'

/** Returns a random subset of nodes that covers the fields that accept an expression. */
function generateReaders(rng) {
  const createPath = () => generatePath(rng, ['source', 'input'])
  const createCondition = (...names) => generateCondition(rng, ['source', 'input', ...names])
  const createTemplate = (...names) => generateTemplate(rng, ['source', 'input', ...names])
  const echo = { tool: 'echo', params: { value: createTemplate() } }
  return [
    { id: 'params', ...echo },
    { id: 'condition', tool: 'echo', condition: createCondition() },
    { id: 'accept', ...echo, accept: createCondition('accept') },
    { id: 'branch', type: 'branch', cases: [{ name: 'yes', when: createCondition() }, { name: 'no' }] },
    { id: 'repeat', tool: 'echo', repeat: { until: createCondition('repeat'), max: 2 } },
    { id: 'each', tool: 'echo', for_each: [`{{ ${createPath()} }}`], params: { value: createTemplate('item') } },
    { id: 'items', tool: 'echo', for_each: generatePath(rng, ['input']) },
    { id: 'group', type: 'group', nodes: [{ id: 'inner', ...echo }], output: createTemplate('inner') },
    { id: 'value', tool: 'fail', simulate: { fail_rate: 1 }, fallback: { value: createTemplate() } },
    { id: 'fallback', tool: 'fail', simulate: { fail_rate: 1 }, fallback: echo },
    { id: 'mock', tool: 'echo', depends_on: ['source'], simulate: { output: createTemplate() } },
    { id: 'approval', type: 'approval', params: { value: createTemplate() } },
  ].filter(() => rng.chance(0.4))
}

async function expectRunToSettle(rng, plan, sourceOutput) {
  const tools = { source: () => sourceOutput, echo: ({ value }) => value, fail: () => Promise.reject(new Error('no')) }
  const breakpoints = plan.nodes.slice(1, 2).map(({ id }) => ({
    node: id,
    on: rng.pick(['before', 'result', 'failure']),
    when: generateCondition(rng, ['source', id]),
  }))
  const handle = run(plan, {
    tools,
    breakpoints,
    simulate: rng.chance(0.3),
    ask: () => ({ yes: true }),
    onEvent: ({ type }) => type === 'run_paused' && handle.resume(),
  })
  const summary = await handle.result
  expect(summary.nodes.source.status).toBe('done')
  expect(['done', 'degraded', 'failed']).toContain(summary.status)

  const runFile = writeRun(handle.log)
  const replayed = replay(runFile)
  expect([replayed.status, replayed.error]).toEqual([summary.status, summary.error])
  for (const { id } of plan.nodes) expect(why(runFile, id)).toBeTruthy()
  const state = readRun(runFile)
  const expression = generateCondition(rng, ['source'])
  const consoleResult = evaluateAt(new RunHistory(state), state.root, expression, state.events.length)
  // An evaluation error names its expression. A JavaScript engine error would not.
  if ('error' in consoleResult) expect(consoleResult.error).toMatch(/^(In |\$\.)/)
}

test('no expression on any value makes `result` reject, or throws from a report', { timeout: 600_000 }, async () => {
  for (const seed of listSeeds(80)) {
    const rng = createRng(seed)
    const plan = {
      input: { rows: generateValue(rng), id: generateValue(rng) },
      nodes: [{ id: 'source', tool: 'source' }, ...generateReaders(rng)],
      output: generateTemplate(rng, ['source', 'input']),
    }
    const sourceOutput = rng.chance(0.1) ? generateExtremeValue(rng) : generateValue(rng)
    await expectRunToSettle(rng, plan, sourceOutput).catch((error) => Promise.reject(annotateError(seed, plan, error)))
  }
})
