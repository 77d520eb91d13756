import { mkdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createCliWorkspace } from '../support/cli.ts'
import { getOfficialServerConfig, getMisbehavingServerConfig } from '../support/mcp.ts'

const MCP_FLAGS = ['--mcp', 'mcp.json']
const KEY = 'sk-test-4f9c2b7e'
const NON_EXITING_SERVER_CONFIG = {
  mcpServers: { u: { ...getMisbehavingServerConfig('stubborn'), env: { NOTES: 'notes', API_KEY: KEY } } },
}

function isServerAlive(serverLog) {
  try {
    return process.kill(Number(/pid (\d+)/.exec(serverLog)[1]), 0)
  } catch (error) {
    if (error.code !== 'ESRCH') throw error
    return false
  }
}

test("check and run load MCP tools from an editor's configuration file, and expand its variables", async () => {
  const { path, write, json } = createCliWorkspace({
    'note.txt': 'hello',
    'plan.yaml': 'nodes: [{ id: read, tool: files__read_text_file, params: { path: note.txt } }]',
  })
  mkdirSync(path('.vscode'))
  write('.vscode/mcp.json', {
    servers: { files: getOfficialServerConfig('filesystem', '${workspaceFolder}'), bad: { command: 'dagscope-none' } },
  })
  const flags = ['--mcp', '.vscode/mcp.json']
  expect((await json(['check', 'plan.yaml', ...flags])).value.problems).toEqual([])
  const { value, stderr, code } = await json(['run', 'plan.yaml', ...flags])
  expect([code, value.output]).toEqual([0, { content: 'hello' }])
  expect(stderr).toContain('.vscode/mcp.json: The MCP server "bad" did not start')
})

test('starts no MCP server without --mcp, even if the plan or the directory has a configuration', async () => {
  const { dagscope, read } = createCliWorkspace({
    '.mcp.json': NON_EXITING_SERVER_CONFIG,
    'mcp.json': NON_EXITING_SERVER_CONFIG,
    'plan.json': { ...NON_EXITING_SERVER_CONFIG, nodes: [{ id: 'a', tool: 'u__say' }] },
  })
  expect((await dagscope(['run', 'plan.json'])).code).toBe(2)
  expect(read('notes')).toBe('')
})

test('rejects a malformed MCP file', async () => {
  const { dagscope } = createCliWorkspace({
    'mcp.json': '{\n"mcpServers": {',
    'plan.yaml': 'nodes: [{ id: a, tool: t }]',
  })
  expect(await dagscope(['check', 'plan.yaml', ...MCP_FLAGS])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('mcp.json: Line 2'),
  })
})

test('kills a server that does not exit when the run ends', async () => {
  const { dagscope, read } = createCliWorkspace({
    'mcp.json': NON_EXITING_SERVER_CONFIG,
    'plan.yaml': 'nodes: [{ id: a, tool: u__fail }]',
  })
  const { code, stdout, stderr } = await dagscope(['run', 'plan.yaml', ...MCP_FLAGS, '--out', 'run.jsonl'])
  expect(code).toBe(1)
  expect(stdout + stderr + read('run.jsonl')).not.toContain(KEY)
  expect(isServerAlive(read('notes'))).toBe(false)
})

test('an interrupted run kills its server, and the resume hint includes --mcp', async () => {
  const { start, read } = createCliWorkspace({
    'mcp.json': NON_EXITING_SERVER_CONFIG,
    'plan.yaml': 'nodes: [{ id: a, tool: u__hang }]',
  })
  const { child, ended } = start(['run', 'plan.yaml', ...MCP_FLAGS, '--out', 'run.jsonl'])
  await expect.poll(() => read('notes'), { timeout: 20_000 }).toContain('hanging')
  child.kill('SIGINT')
  expect(await ended).toMatchObject({ code: 130, stderr: expect.stringContaining('resume run.jsonl --mcp mcp.json') })
  expect(isServerAlive(read('notes'))).toBe(false)
})

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])(
  'open exposes MCP tools but not their configuration, and kills the server on %s',
  async (signal) => {
    const { start, read } = createCliWorkspace({ 'mcp.json': NON_EXITING_SERVER_CONFIG })
    const { child, output, ended } = start(['open', ...MCP_FLAGS, '--port', '0', '--no-browser', '--json'])
    await expect.poll(() => output.stdout, { timeout: 20_000 }).toContain('token')
    const [origin, token] = JSON.parse(output.stdout).url.split('/#token=')
    const serverInfo = await (
      await fetch(`${origin}/api/manifest`, { headers: { authorization: `Bearer ${token}` } })
    ).text()
    expect(serverInfo).toContain('u__say')
    expect(serverInfo).not.toMatch(new RegExp(`${KEY}|misbehaving-mcp`))
    child.kill(signal)
    await ended
    expect(isServerAlive(read('notes'))).toBe(false)
  },
)
