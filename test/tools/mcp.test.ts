import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { connectMcp as connectAnywhere, run, writeRun } from '../../src/index.ts'
import { connectMcp } from '../../src/node/index.ts'
import { describeTools } from '../../src/tools/remote/remote-tools.ts'
import { createCliWorkspace } from '../support/cli.ts'
import { startMockServer } from '../support/loopback.ts'
import { startEverythingServer, getOfficialServerConfig, getMisbehavingServerConfig } from '../support/mcp.ts'

const KEY = 'sk-test/4f9c+2b7e'
const ONE_ATTEMPT = { retry: { max_attempts: 1 } }

async function connectTestServers(mcpServers, connectClient = connectMcp) {
  const mcp = await connectClient({ mcpServers })
  onTestFinished(mcp.close)
  const start = (tool, params, fields, options?) =>
    run([{ id: 'call', tool, params, ...fields }], { tools: mcp.tools, ...options })
  const call = async (tool, params = {}, fields = {}) => (await start(tool, params, fields).result).nodes.call
  const descriptors = describeTools(new Map(Object.entries(mcp.tools)))
  return { ...mcp, start, call, described: Object.fromEntries(descriptors.map((tool) => [tool.name, tool])) }
}

async function startHttpServer(options?) {
  const server = await startEverythingServer(options)
  onTestFinished(server.close)
  return server
}

describe('the official servers', () => {
  test('passes a file from the filesystem server to the memory server', async () => {
    const { path } = createCliWorkspace({ 'note.txt': '蜜蜂 dance' })
    const { tools, described: descriptors } = await connectTestServers({
      files: getOfficialServerConfig('filesystem', path('')),
      memory: { ...getOfficialServerConfig('memory'), env: { MEMORY_FILE_PATH: path('memory.jsonl') } },
    })
    const entities = [{ name: 'bees', entityType: 'animal', observations: ['{{ $.read.content }}'] }]
    const nodes = [
      { id: 'read', tool: 'files__read_text_file', params: { path: path('note.txt') } },
      { id: 'keep', tool: 'memory__create_entities', params: { entities } },
      { id: 'find', tool: 'memory__search_nodes', params: { query: 'bees' }, depends_on: ['keep'] },
    ]
    const { output } = await run({ nodes, output: '{{ $.find.entities[0].observations }}' }, { tools }).result
    expect(output).toEqual(['蜜蜂 dance'])
    expect(descriptors.files__read_text_file).toMatchObject({
      description: expect.stringMatching(/ Gives \{ content \}\.$/),
      params: { required: ['path'] },
      idempotent: true,
      mcp: { server: 'files', tool: 'read_text_file', readOnly: true },
    })
    expect(descriptors.files__write_file).toMatchObject({ idempotent: true, mcp: { readOnly: false } })
    expect(descriptors.files__edit_file.idempotent).toBe(false)
  })

  test('converts results to plain values, does not retry invalid params, and does not leak the parent environment', async () => {
    vi.stubEnv('OPENAI_API_KEY', 'ours-alone')
    onTestFinished(() => void vi.unstubAllEnvs())
    const { call } = await connectTestServers({
      all: { ...getOfficialServerConfig('everything'), env: { API_KEY: KEY, LEVEL: 'verbose' } },
    })
    expect((await call('all__echo', { message: 'hi' })).output).toBe('Echo: hi')
    expect((await call('all__get-structured-content', { location: 'Chicago' })).output.temperature).toBeTypeOf('number')
    expect((await call('all__get-tiny-image')).output).toMatchObject({ files: [{ mimeType: 'image/png' }] })
    expect(await call('all__get-sum', { a: 'one' })).toMatchObject({ status: 'failed', attempts: 1 })
    const { output: env } = await call('all__get-env')
    expect(env).toMatchObject({ API_KEY: '[hidden]', LEVEL: 'verbose' })
    expect(env).not.toHaveProperty('OPENAI_API_KEY')
  })
})

describe('a nonconforming server', () => {
  const createKeyedServer = (...args) => ({ ...getMisbehavingServerConfig(...args), env: { API_KEY: KEY } })

  test('lists all pages of tools under unique names', async () => {
    const {
      servers,
      call,
      described: descriptors,
    } = await connectTestServers({ 'my server': createKeyedServer(), 'my/server': createKeyedServer() })
    const names = ['say', 'fail', 'die', 'hang', 'http', 'a_b', 'a_b_2', 'odd'].map((name) => `my_server__${name}`)
    expect(servers[0]).toEqual({ name: 'my server', tools: names, error: null })
    expect(servers[1].error).toContain('the same names as those of "my server"')
    expect((await call('my_server__a_b_2')).output).toBe('slash')
    expect((await call('my_server__odd', { id: '7_' })).output).toBe('7_')
    expect(descriptors.my_server__http.description).toBe('Uses [hidden]')
  })

  test('parses text parts only if all are JSON objects or arrays', async () => {
    const { call } = await connectTestServers({ u: getMisbehavingServerConfig() })
    const getOutput = async (...parts) => (await call('u__say', { parts })).output
    expect(await getOutput('{"id": 9007199254740993}')).toEqual({ id: '9007199254740993' })
    expect(await getOutput('{"a":1}', '{"a":2}')).toEqual([{ a: 1 }, { a: 2 }])
    expect(await getOutput('[FILE] a', '{}')).toBe('[FILE] a\n{}')
    expect(await getOutput('007')).toBe('007')
    expect(await getOutput()).toBe('')
  })

  test('an error result fails the node, and a crashed server is reported and restarted', async () => {
    const { call, start } = await connectTestServers({ u: createKeyedServer() })
    expect(await call('u__fail')).toMatchObject({ status: 'failed', attempts: 1, error: 'No entry for [hidden]' })
    const crashingRun = start('u__die', {}, {})
    expect((await crashingRun.result).nodes.call.error).toBe(
      'The MCP server "u" exited during the call. Last lines of standard error:\nFatal error with [hidden]',
    )
    expect(writeRun(crashingRun.log)).not.toContain(KEY)
    expect((await call('u__say', { parts: ['back'] })).output).toBe('back')
  })

  test('a timeout cancels the call at the server', async () => {
    const { path, read } = createCliWorkspace()
    const { call } = await connectTestServers({ u: { ...getMisbehavingServerConfig(), env: { NOTES: path('notes') } } })
    expect((await call('u__hang', {}, { timeout: '200ms' })).reason).toBe('timeout')
    await expect.poll(() => read('notes')).toContain('cancelled')
  })

  test('reports each startup failure, and connects the other servers', async () => {
    const { servers } = await connectTestServers({
      crash: createKeyedServer('crash'),
      absent: { command: 'dagscope-no-such-program' },
      line: { command: `dagscope-no-such-program --key ${KEY}` },
      lost: { ...getMisbehavingServerConfig(), cwd: '/no/such/directory' },
      fine: getMisbehavingServerConfig(),
    })
    expect(servers.map(({ error }) => error)).toEqual([
      expect.stringMatching(/"crash" did not start: it exited without responding.*The key \[hidden\] is wrong/s),
      expect.stringContaining('there is no program "dagscope-no-such-program" on the PATH'),
      expect.stringContaining('Put its arguments in "args"'),
      expect.stringMatching(/its cwd .*directory does not exist/),
      null,
    ])
    expect(JSON.stringify(servers)).not.toContain(KEY)
  })
})

describe('over HTTP', () => {
  const LONG_RUNNING_TOOL = 'all__trigger-long-running-operation'

  test.each(['/mcp', '/sse'])('%s receives the configured headers, and streams progress', async (path) => {
    const { origin } = await startHttpServer({ key: KEY })
    const server = { url: origin + path, headers: { Authorization: `Bearer ${KEY}` } }
    const { start } = await connectTestServers({ all: server }, connectAnywhere)
    const running = start(LONG_RUNNING_TOOL, { duration: 0.3, steps: 3 }, {})
    expect((await running.result).status).toBe('done')
    expect(writeRun(running.log)).toMatch(/1\/3.*2\/3/s)
  })

  test.each(['/mcp', '/sse'])('%s fails a call on disconnect, and the next call succeeds', async (path) => {
    const server = await startHttpServer()
    const { start, call } = await connectTestServers({ all: { url: server.origin + path } })
    const onEvent = ({ type }) => type === 'progress' && server.closeConnections()
    const { nodes } = await start(LONG_RUNNING_TOOL, { duration: 4, steps: 40 }, ONE_ATTEMPT, { onEvent }).result
    expect(nodes.call.error).toBe('The MCP server "all" closed the connection during the call.')
    expect((await call('all__echo', { message: 'hi' })).output).toBe('Echo: hi')
  })

  test('reinitializes an expired session, and terminates it on close', async () => {
    const server = await startHttpServer()
    const { call, close } = await connectTestServers({ all: { url: server.url } })
    server.clearSessions()
    const calls = await Promise.all(['a', 'b'].map((message) => call('all__echo', { message }, ONE_ATTEMPT)))
    expect(calls.map(({ output }) => output)).toEqual(['Echo: a', 'Echo: b'])
    await close()
    expect(server.requests.at(-1).method).toBe('DELETE')
    expect((await call('all__echo', { message: 'c' })).error).toContain('has been closed')
  })

  test('reports distinct errors for an invalid key, an invalid URL and a stdio server', async () => {
    const server = await startHttpServer({ key: 'another' })
    const page = await startMockServer((response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Hi'),
    )
    const closedServer = await startMockServer(() => {})
    closedServer.close()
    const settings = {
      key: { url: `${server.url}?token=${KEY}`, headers: { Authorization: `Bearer ${KEY}` } },
      path: { url: `${server.origin}/nowhere`, headers: { Authorization: 'Bearer another' } },
      page: { url: page.url },
      gone: { url: closedServer.url },
      program: getMisbehavingServerConfig(),
    }
    const { servers } = await connectTestServers(settings, connectAnywhere)
    expect(servers.map(({ error }) => error)).toEqual([
      expect.stringContaining('refused access (HTTP 401)'),
      expect.stringContaining(`answered HTTP 404 at ${server.origin}/nowhere`),
      expect.stringContaining('does not implement MCP'),
      expect.stringContaining('ECONNREFUSED'),
      expect.stringContaining('dagscope/node'),
    ])
    expect(JSON.stringify(servers)).not.toContain('4f9c')
  })
})
