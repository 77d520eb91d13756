import { expect, test } from 'vitest'
import { TOOLS_ARGS, createCliWorkspace } from '../support/cli.ts'

const createEffectNode = (id, name = id, fields = {}) => ({ id, tool: 'effect', params: { name }, ...fields })
const nodes = [
  createEffectNode('find'),
  createEffectNode('draft', 'draft', { depends_on: ['find'] }),
  createEffectNode('send', 'send {{ $.draft }}'),
]

async function createWorkspaceWithRun() {
  const testWorkspace = createCliWorkspace({ 'plan.json': { nodes }, 'short.json': { nodes: nodes.slice(0, 1) } })
  await testWorkspace.dagscope(['run', 'plan.json', '--out', 'a.jsonl', ...TOOLS_ARGS])
  testWorkspace.write('calls.log', '')
  return {
    ...testWorkspace,
    source: testWorkspace.read('a.jsonl'),
    fork: (...flags) => testWorkspace.json(['fork', 'a.jsonl', ...TOOLS_ARGS, ...flags]),
  }
}

test.each([
  [
    ['--from', 'draft', '--yes'],
    ['draft', 'send draft'],
  ],
  [['--from', 'draft', '--reuse', 'send'], ['draft']],
  [['--from', 'draft', '--simulate-call', 'send'], ['draft']],
  [['--from', 'send', '--set', 'draft="mine"'], ['send mine']],
  [['--at', '100000'], []],
])('fork %j calls %j, and writes a self-contained run file', async (flags, expected) => {
  const { fork, calls, read, source, json } = await createWorkspaceWithRun()
  const { code, value } = await fork(...flags, '--out', 'b.jsonl')
  expect([code, calls()]).toEqual([0, expected])
  expect(value.nodes.find).toMatchObject({ reused: true, output: 'find' })
  expect((await json(['replay', 'b.jsonl'])).value).toEqual(value)
  expect(read('a.jsonl')).toBe(source)
})

test.each([
  [['--from', 'draft'], 3, /may have taken effect:\n {2}send: has a recorded result\n/],
  [['--from', 'drafts'], 2, /Did you mean "draft"/],
  [['--from', 'send', '--plan', 'short.json'], 2, /incompatible with the run/],
  [['--from', 'send', '--set', 'draft={'], 2, /--set draft/],
  [['--from', 'send', '--set', 'nope=1'], 2, /Cannot pin "nope": there is no such node/],
  [['--from', 'send', '--reuse', 'find'], 2, /nothing to choose/],
  [['--from', 'send', '--out', 'a.jsonl', '--force'], 2, /source run itself/],
])('fork %j exits with %i, makes no calls and writes no files', async (flags, exitCode, message) => {
  const { fork, calls, read, source } = await createWorkspaceWithRun()
  const { code, stderr } = await fork('--out', 'b.jsonl', ...flags)
  expect([code, calls(), read('b.jsonl'), read('a.jsonl')]).toEqual([exitCode, [], '', source])
  expect(stderr).toMatch(message)
})
