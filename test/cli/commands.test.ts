import { describe, expect, test } from 'vitest'
import { TOOLS_ARGS, createCliWorkspace } from '../support/cli.ts'
import { startMockServer, startMockModel, sendModelReply, sendJson } from '../support/loopback.ts'

const PLAN = `input: { city: Oslo }
nodes:
  - { id: a, tool: echo, params: { city: "{{ $.input.city }}" }, simulate: { latency: 1s } }
  - { id: b, tool: echo, params: { from: "{{ $.a.city }}" }, simulate: { latency: 1s } }
`
const THINK_PLAN = { nodes: [{ id: 'ask', type: 'think', params: { prompt: 'Hello' } }] }

describe('check', () => {
  test('reports the node and edge counts of a plan from standard input, and warns about unknown tools', async () => {
    const { code, value } = await createCliWorkspace().json(['check', '-'], { input: PLAN })
    expect(code).toBe(0)
    expect(value).toMatchObject({ valid: true, nodes: 2, edges: 1, levels: [['a'], ['b']] })
    expect(value.problems[0]).toMatchObject({ severity: 'warning', code: 'unknown_tool', node: 'a', line: 3 })
  })

  test.each(['latin1', 'utf16le'])(
    'rejects a plan encoded as %s instead of decoding it incorrectly',
    async (encoding) => {
      const input = Buffer.from(PLAN.replace('Oslo', 'Zürich'), encoding)
      const { code, stderr } = await createCliWorkspace().dagscope(['check', '-'], { input })
      expect([code, stderr]).toEqual([2, expect.stringContaining('is not UTF-8 text')])
    },
  )

  test('starts without loading the HTTP client or server', async () => {
    const { code, stderr } = await createCliWorkspace().dagscope(['check', '-'], {
      input: PLAN,
      env: { NODE_DEBUG: 'esm' },
    })
    expect(code).toBe(0)
    expect(stderr).toContain('dist/cli/check-')
    expect(stderr).not.toMatch(/node_modules\/undici|node:http/)
  })

  test.each([
    ['broken YAML', 'nodes:\n  - id: a\n   tool: x', /^plan\.yaml:3:1: error: .*\[syntax\]/],
    [
      'a cycle',
      'nodes:\n- {id: a, tool: http, depends_on: [b]}\n- {id: b, tool: http, depends_on: [a]}',
      /^plan\.yaml:2:\d+: error in node "a": .*a → b → a/,
    ],
    [
      'a dangling id',
      'nodes:\n- {id: fetch, tool: http}\n- {id: b, tool: http, depends_on: [fetc]}',
      /^plan\.yaml:3:\d+: error in node "b": .*"fetc".*"fetch"/,
    ],
  ])('check and run report the line and column of %s', async (_, plan, message) => {
    const { dagscope } = createCliWorkspace({ 'plan.yaml': plan })
    const expected = expect.stringMatching(message)
    expect(await dagscope(['check', 'plan.yaml'])).toMatchObject({ code: 2, stdout: expected })
    expect(await dagscope(['run', 'plan.yaml'])).toMatchObject({ code: 2, stdout: '', stderr: expected })
  })
})

test.each([
  [['chek', 'plan.yaml'], /unknown command/],
  [['run'], /missing required argument/],
  [['check', 'absent.yaml'], /absent\.yaml: no such file/],
  [['check', '.'], /it is a directory/],
  [['replay', 'plan.yaml'], /plan\.yaml: line 1: This is not a run file/],
  [['run', 'plan.yaml', '--seed', '1.5'], /an integer/],
  [['run', 'plan.yaml', '--tools', 'absent.mjs'], /Cannot load the tools in absent\.mjs/],
  [['run', 'plan.yaml', '--simulate', '--input', '{"n":9007199254740993}'], /--input: .*Quote it/],
  [['run', 'plan.yaml', '--simulate', '--out', './plan.yaml', '--force'], /is the plan itself/],
  [['open', 'absent.yaml', '--no-browser'], /no such file/],
  [['plan', ' '], /prompt is empty/],
])('%j exits with 2, one JSON error and no stack trace', async (args, message) => {
  const { json, read } = createCliWorkspace({ 'plan.yaml': PLAN })
  const { code, value, stderr } = await json(args)
  expect(code).toBe(2)
  expect(value.error).toMatch(message)
  expect(stderr).toMatch(message)
  expect(stderr).not.toMatch(/^\s+at /m)
  expect(read('plan.yaml')).toBe(PLAN)
})

describe('run', () => {
  test("runs the user's tools with --input, and replay returns the same summary", async () => {
    const { json, read } = createCliWorkspace({ 'plan.yaml': PLAN })
    const result = await json(['run', 'plan.yaml', ...TOOLS_ARGS, '--input', '{"city":"北京"}', '--out', 'run'])
    expect(result).toMatchObject({ code: 0, value: { status: 'done', simulated: false, output: { from: '北京' } } })
    expect((await json(['replay', '-'], { input: read('run') })).value).toEqual(result.value)
  })

  test('labels a simulated run, and replays it with --at', async () => {
    const { dagscope, json } = createCliWorkspace({ 'plan.yaml': PLAN })
    expect((await dagscope(['run', 'plan.yaml', '--simulate', '--out', 'run'])).stdout).toMatch(/Simulated run done/)
    const { value } = await json(['replay', 'run', '--at', '1500'])
    expect(value).toMatchObject({ duration_ms: 1500, nodes: { a: { status: 'done' }, b: { status: 'running' } } })
  })

  test('overwrites --out only with --force', async () => {
    const { dagscope, read } = createCliWorkspace({ 'plan.yaml': PLAN, run: 'precious' })
    const args = ['run', 'plan.yaml', '--simulate', '--out', 'run']
    expect(await dagscope(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') })
    expect(read('run')).toBe('precious')
    expect((await dagscope([...args, '--force'])).code).toBe(0)
    expect(read('run')).toMatch(/^\{"format":"dagscope-run"/)
  })

  test('starts no node if a tool or the model is missing, and suggests both flags', async () => {
    const { dagscope, calls } = createCliWorkspace({
      plan: 'nodes:\n- {id: a, tool: effect}\n- {id: b, tool: ecko}\n- {id: c, type: think, params: {prompt: x}}',
    })
    const { code, stderr } = await dagscope(['run', 'plan', ...TOOLS_ARGS])
    expect(code).toBe(2)
    expect(stderr).toMatch(/plan:3:.*"ecko".*\nplan:4:.*needs a model.*\n.*--tools.*--base-url/)
    expect(calls()).toEqual([])
  })

  test('reports thrown non-Error values and non-JSON outputs', async () => {
    const nodes = [
      { id: 'object', tool: 'throws', params: { value: { code: 7 } } },
      { id: 'nothing', tool: 'throws' },
      { id: 'map', tool: 'map' },
    ]
    const { code, value } = await createCliWorkspace({ plan: { nodes } }).json(['run', 'plan', ...TOOLS_ARGS])
    expect(code).toBe(1)
    expect(value.nodes.object.error).toContain('{"code":7}')
    expect(value.nodes.nothing.error).toContain('undefined')
    expect(value.nodes.map.error).toMatch(/deep.*Map.*not JSON/)
  })

  test('redirects tool output to standard error with --json', async () => {
    const result = await createCliWorkspace({ plan: [{ id: 'a', tool: 'noisy' }] }).json(['run', 'plan', ...TOOLS_ARGS])
    expect(result).toMatchObject({ value: { output: 1 }, stderr: 'logged\nwritten\n' })
  })

  test("reports the source location of a tool's unhandled rejection, without a stack trace", async () => {
    const result = await createCliWorkspace({ plan: [{ id: 'a', tool: 'stray' }] }).json(['run', 'plan', ...TOOLS_ARGS])
    expect(result.code).toBe(1)
    expect(result.stderr).toMatch(/^.*cli-tools\.mjs:\d+: left unhandled\n$/)
  })

  test('prints a large summary without truncation', async () => {
    const plan = [{ id: 'a', tool: 'text', for_each: [1, 2, 3], params: { length: 2e6 } }]
    const { value } = await createCliWorkspace({ plan }).json(['run', 'plan', ...TOOLS_ARGS])
    expect(value.nodes['a[2]'].output).toHaveLength(2e6)
  })

  test.skipIf(process.platform === 'win32')('exits with 1 if standard output cannot be written', async () => {
    const wrapperCommand = ['sh', '-c', 'ulimit -f 0 && exec "$@" > summary', 'sh']
    const result = await createCliWorkspace({ plan: PLAN }).dagscope(['run', 'plan', '--simulate', '--json'], {
      through: wrapperCommand,
    })
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('Cannot write to standard output') })
  })

  test('replaces terminal escape sequences in outputs', async () => {
    const plan = [{ id: 'a', tool: 'effect', params: { name: '\u001B[2Jgone' } }]
    expect((await createCliWorkspace({ plan }).dagscope(['run', 'plan', ...TOOLS_ARGS])).stdout).toContain(
      '\uFFFD[2Jgone',
    )
  })

  test.each([200, 401])(
    'sends the API key to the model, and omits it from all output after HTTP %i',
    async (status) => {
      const key = 'sk-dummy-4f1c9a'
      const model = await startMockServer((response) =>
        status === 200
          ? sendModelReply(response, 'Hi')
          : sendJson(response, status, { error: { message: `Bad key ${key}` } }),
      )
      const { json, read } = createCliWorkspace({ plan: THINK_PLAN })
      const result = await json(['run', 'plan', '--base-url', model.url, '--out', 'run'], {
        env: { OPENAI_API_KEY: key },
      })
      expect(model.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${key}`])
      expect(result).toMatchObject({ code: status === 200 ? 0 : 1, stderr: '' })
      expect(result.stdout + read('run')).not.toContain(key)
    },
  )
})

describe('plan', () => {
  test('prints a valid rule-based plan, and reports that keyword rules made it', async () => {
    const { dagscope, json } = createCliWorkspace()
    const { stdout, stderr } = await dagscope(['plan', 'compare', 'cats', 'and', 'dogs'])
    expect(stderr).toContain('keyword rules')
    expect((await json(['check', '-'], { input: stdout })).value).toMatchObject({ valid: true, nodes: 3 })
  })

  test("prints a model's plan", async () => {
    const { url } = await startMockModel(JSON.stringify(THINK_PLAN))
    const result = await createCliWorkspace().json(['plan', '-', '--base-url', url], { input: 'Greet me' })
    expect(result).toMatchObject({
      code: 0,
      stderr: '',
      value: { goal: 'Greet me', nodes: [{ id: THINK_PLAN.nodes[0].id }] },
    })
  })

  test('revises a plan file, and reports each strategy and change', async () => {
    const { url } = await startMockModel(
      'No.',
      JSON.stringify({ nodes: [{ id: 'sum', type: 'code', params: { source: '1' } }] }),
    )
    const result = await createCliWorkspace({ plan: THINK_PLAN }).json([
      'plan',
      'add a sum',
      '--revise',
      'plan',
      '--base-url',
      url,
    ])
    expect(result.value.nodes).toHaveLength(2)
    expect(result.stderr).toMatch(/not a plan[^]*Second try: a valid plan\.\nNodes added: sum\./)
  })

  test('reports the URL of an unreachable model', async () => {
    const { url, close } = await startMockModel('')
    close()
    const { code, value } = await createCliWorkspace().json(['plan', 'Greet me', '--base-url', url])
    expect(code).toBe(1)
    expect(value.error).toMatch(new RegExp(`Cannot reach ${url}.*ECONNREFUSED`))
  })
})
