import { expect, test } from 'vitest'
import { run, writeRun } from '../../src/index.ts'
import { TOOLS_ARGS, createCliWorkspace } from '../support/cli.ts'
import { getMisbehavingServerConfig } from '../support/mcp.ts'

const PLAN = { nodes: [{ id: 'a', type: 'aggregate' }] }

async function createWorkspace() {
  const { result, log } = run(PLAN)
  await result
  const server = { ...getMisbehavingServerConfig(), env: { NOTES: 'started.log' } }
  return createCliWorkspace({ 'plan.json': PLAN, 'run.jsonl': writeRun(log), 'mcp.json': { mcpServers: { server } } })
}

test.each([
  ['replay run.jsonl --tools nope.mjs', 'Cannot load the tools in nope.mjs'],
  ['why run.jsonl a --mcp nope.json', 'nope.json'],
  ['diff run.jsonl run.jsonl --mcp plan.json', 'plan.json: It lists no servers'],
  ['convert plan.json --to plan --knowledge nope', 'The knowledge base nope'],
  ['schema --service nope', '--service takes NAME=URL'],
  ['check plan.json --secret KEY=a.example', 'set the environment variable KEY'],
  ['simulate plan.json --allow-host a/b', 'a/b'],
  ['plan hello --knowledge nope', 'The knowledge base nope'],
  ['plan hello --mode chat --revise plan.json', 'cannot be used with'],
  ['convert run.jsonl --to mermaid --content', '--content applies only to --to otlp'],
  ['attach id --note hello', '--note needs --approve or --reject'],
  ['run plan.json --input {"a":1} --input {"b":2}', 'may be given only once'],
  ['run plan.json --tools a.mjs --tools b.mjs', 'may be given only once'],
])('rejects dagscope %s with exit code 2', async (line, expectedMessage) => {
  const { dagscope } = await createWorkspace()
  expect(await dagscope(line.split(' '))).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(expectedMessage),
  })
})

test('replay accepts valid tool and access flags, and starts no MCP server', async () => {
  const { json, read } = await createWorkspace()
  const { code, value } = await json([
    'replay',
    'run.jsonl',
    ...TOOLS_ARGS,
    '--mcp',
    'mcp.json',
    '--allow-host',
    'localhost',
  ])
  expect([code, value.status, read('started.log')]).toEqual([0, 'done', ''])
})
