import { expect, test } from 'vitest'
import { createDependsOn, createFailingStep, recordRun } from '../analysis/support.ts'
import { createCliWorkspace } from '../support/cli.ts'
import { createSimulatedNode } from '../support/plans.ts'

const DOWNSTREAM_NODES = [
  createSimulatedNode('parse', 10, createDependsOn('fetch')),
  createSimulatedNode('report', 10, createDependsOn('parse')),
]
const FLAKY_PLAN = {
  nodes: [createSimulatedNode('a', 0, { condition: '$.input.go', simulate: { fail_rate: 0.5 } })],
  input: { go: true },
}

async function createWorkspaceWithRuns() {
  return createCliWorkspace({
    good: await recordRun([createSimulatedNode('fetch', 10), ...DOWNSTREAM_NODES]),
    bad: await recordRun([createFailingStep('fetch', 30), ...DOWNSTREAM_NODES]),
  })
}

test('why prints the explanation and the dependency chain', async () => {
  const { dagscope, json } = await createWorkspaceWithRuns()
  expect(await dagscope(['why', 'bad', 'report'])).toMatchObject({
    code: 0,
    stdout:
      'Simulated run.\nreport was skipped because fetch failed. fetch failed: Simulated failure.\n  fetch → parse → report\n',
  })
  expect((await json(['why', 'good', 'parse'])).value).toMatchObject({
    status: 'done',
    simulated: true,
    start: { chain: ['fetch', 'parse'] },
  })
})

test('diff prints the first differing node and each change', async () => {
  const { dagscope, json } = await createWorkspaceWithRuns()
  const { code, stdout } = await dagscope(['diff', 'good', 'bad'])
  expect(code).toBe(0)
  expect(stdout).toMatch(/First difference: fetch\n[^]*done → failed \(error\)[^]*\+20 ms {2}fetch/)
  expect((await json(['diff', 'good', 'good'])).value).toMatchObject({ first: null, nodes: [], input_changed: false })
})

test('simulate aggregates runs, and failing_seed reproduces a failure in run --simulate', async () => {
  const { dagscope, json } = createCliWorkspace({ plan: FLAKY_PLAN })
  const { value } = await json(['simulate', 'plan', '--seed', '3'])
  expect(value).toMatchObject({ runs: 1000, success_rate: expect.closeTo(0.5, 1), nodes: { a: { critical_rate: 1 } } })
  expect((await dagscope(['run', 'plan', '--simulate', '--seed', String(value.failing_seed)])).code).toBe(1)
  const { stdout } = await dagscope(['simulate', 'plan', '--runs', '20', '--input', '{"go":false}'])
  expect(stdout).toContain('20 simulated runs: 100% succeeded.')
})

test.each([
  ['why bad reprot', 'bad: The run has no node "reprot". Did you mean "report"?'],
  ['why bad zzzzzzz', 'It has fetch, parse, report.'],
  ['diff good missing', 'Cannot read missing'],
  ['diff - -', 'Only one of the runs'],
  ['simulate good', 'is a saved run, not a plan'],
  ['simulate plan --runs 0', 'from 1 to 1000000'],
  ['simulate plan --input {', '--input: '],
])('rejects %s with exit code 2', async (command, message) => {
  const { dagscope, write } = await createWorkspaceWithRuns()
  write('plan', FLAKY_PLAN)
  expect(await dagscope(command.split(' '))).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) })
})
