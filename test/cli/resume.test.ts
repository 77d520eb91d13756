import { expect, test, vi } from 'vitest'
import { TOOLS_ARGS, createCliWorkspace } from '../support/cli.ts'

const createNode = (id, tool, ...depends_on) => ({ id, tool, params: { name: id }, depends_on })
const HANGING_PLAN = [createNode('a', 'effect'), createNode('b', 'hang', 'a'), createNode('c', 'effect', 'b')]
const APPROVAL_PLAN = [
  { id: 'ok', type: 'approval', params: { message: 'Send it?' } },
  createNode('send', 'hang', 'ok'),
]
const RUN_ARGS = ['run', 'plan', '--out', 'run', ...TOOLS_ARGS]
const RESUME_ARGS = ['resume', 'run', ...TOOLS_ARGS]
const waitUntil = (assertion) => vi.waitFor(assertion, { timeout: 20_000, interval: 10 })

async function killDuringNodeB(signal, plan = HANGING_PLAN) {
  const testWorkspace = createCliWorkspace({ plan })
  const { child, ended } = testWorkspace.start(RUN_ARGS)
  await waitUntil(() => expect(testWorkspace.calls()).toEqual(['a', 'b']))
  child.kill(signal)
  const first = await ended
  testWorkspace.write('go', '')
  return { ...testWorkspace, first }
}

test('after SIGINT, resume requires a decision before it repeats the interrupted call', async () => {
  const { first, dagscope, json, calls } = await killDuringNodeB('SIGINT')
  expect(first).toMatchObject({ code: 130, stderr: expect.stringContaining('dagscope resume run --tools ') })
  expect(await dagscope(RESUME_ARGS)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('--retry b or --fail b'),
  })
  expect(calls()).toEqual(['a', 'b'])
  expect(await json([...RESUME_ARGS, '--retry', 'b'])).toMatchObject({ code: 0, value: { output: 'c' } })
  expect(calls()).toEqual(['a', 'b', 'b', 'c'])
})

test('--fail marks the call as failed without repeating it', async () => {
  const { json, calls } = await killDuringNodeB('SIGKILL')
  const resumed = await json([...RESUME_ARGS, '--fail', 'b'])
  expect(resumed).toMatchObject({ code: 1, value: { nodes: { b: { status: 'failed' }, c: { status: 'skipped' } } } })
  expect(calls()).toEqual(['a', 'b'])
})

test.each([
  ['half a line', '{"seq":4,"t":9,"ty'],
  ['the zeros that a power cut leaves', '\0\0\0\0'],
])('resume truncates %s, and preserves the complete lines', async (_, tail) => {
  const { json, read, write } = await killDuringNodeB('SIGKILL')
  const completeFile = read('run')
  write('run', completeFile + tail)
  expect((await json([...RESUME_ARGS, '--retry', 'b'])).stderr).toMatch(/run:5: the last line is truncated/)
  expect(read('run').slice(0, completeFile.length)).toBe(completeFile)
  expect(await json(['replay', 'run'])).toMatchObject({ stderr: '', value: { status: 'done' } })
})

test.each([
  ['--approve', 'done', ['send']],
  ['--reject', 'skipped', []],
])('an approval pauses with exit code 3 until %s', async (flag, status, expectedCalls) => {
  const { dagscope, json, calls } = createCliWorkspace({ plan: APPROVAL_PLAN, go: '' })
  const paused = await json(RUN_ARGS)
  expect(paused).toMatchObject({ code: 3, value: { status: 'paused' }, stderr: expect.stringContaining('Send it?') })
  expect((await dagscope(RESUME_ARGS)).code).toBe(3)
  expect(await json([...RESUME_ARGS, flag, 'ok'])).toMatchObject({ code: 0, value: { nodes: { send: { status } } } })
  expect((await dagscope(RESUME_ARGS)).stderr).toContain('already ended')
  expect(calls()).toEqual(expectedCalls)
})

test('a decision that matches no waiting node leaves the run file unchanged', async () => {
  const { dagscope, read } = createCliWorkspace({ plan: APPROVAL_PLAN })
  await dagscope(RUN_ARGS)
  const before = read('run')
  for (const flags of ['--approve send', '--retry ok', '--approve ok --reject ok'])
    expect((await dagscope([...RESUME_ARGS, ...flags.split(' ')])).code).toBe(2)
  expect(read('run')).toBe(before)
})

test('only one of several concurrent resumes acquires the lock', async () => {
  const { dagscope, write, calls } = createCliWorkspace({ plan: APPROVAL_PLAN })
  await dagscope(RUN_ARGS)
  const results = []
  for (let count = 0; count < 3; count++)
    void dagscope([...RESUME_ARGS, '--approve', 'ok']).then((result) => results.push(result))
  await waitUntil(() => expect(results).toHaveLength(2))
  write('go', '')
  await waitUntil(() => expect(results.map(({ code }) => code)).toEqual([2, 2, 0]))
  expect(results[0].stderr).toMatch(/being written by process \d+/)
  expect(calls()).toEqual(['send'])
})

test.skipIf(process.platform === 'win32')(
  'reaching the file size limit stops the run before the next call',
  async () => {
    const plan = [
      { id: 'big', tool: 'text', params: { length: 100_000 }, retry: {} },
      createNode('after', 'effect', 'big'),
    ]
    const { dagscope, json, calls } = createCliWorkspace({ plan })
    const limitedResult = await dagscope(RUN_ARGS, { through: ['sh', '-c', 'ulimit -f 16 && exec "$@"', 'sh'] })
    expect(limitedResult).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^run: .*could not be saved.*too large/),
    })
    expect(calls()).toEqual([])
    expect((await json(RESUME_ARGS)).value.output).toBe('after')
  },
)

test('a large value is written once, regardless of how many nodes and resumes reference it', async () => {
  const createEchoNode = (id, path, ...depends_on) => ({
    id,
    tool: 'echo',
    params: { text: `{{ $.${path} }}` },
    depends_on,
  })
  const plan = [
    { id: 'big', tool: 'text', params: { length: 100_000 } },
    createEchoNode('one', 'big'),
    { id: 'ok', type: 'approval', depends_on: ['one'] },
    createEchoNode('two', 'one.text', 'ok'),
  ]
  const { dagscope, json, read } = createCliWorkspace({ plan })
  await dagscope(RUN_ARGS)
  await dagscope([...RESUME_ARGS, '--approve', 'ok'])
  expect(read('run').length).toBeLessThan(110_000)
  expect((await json(['replay', 'run'])).value.output).toEqual({ text: 'x'.repeat(100_000) })
})

test('--succeed sets the output of an interrupted call without repeating it', async () => {
  const { dagscope, json, calls } = await killDuringNodeB('SIGKILL')
  expect(await dagscope([...RESUME_ARGS, '--succeed', 'b={'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--succeed b:'),
  })
  expect((await dagscope([...RESUME_ARGS, '--succeed', 'b=1', '--retry', 'b'])).stderr).toContain('conflicting answers')
  const resumed = await json([...RESUME_ARGS, '--succeed', 'b={"id":7}'])
  expect(resumed).toMatchObject({
    code: 0,
    value: { output: 'c', nodes: { b: { status: 'done', output: { id: 7 } } } },
  })
  expect(calls()).toEqual(['a', 'b', 'c'])
})

test.each([
  ['--succeed', 'b=null'],
  ['--fail', 'b'],
])('%s does not retry an interrupted call that has attempts left', async (...decision) => {
  const { json, calls } = await killDuringNodeB(
    'SIGKILL',
    HANGING_PLAN.with(1, { ...HANGING_PLAN[1], retry: { max_attempts: 3 } }),
  )
  await json([...RESUME_ARGS, ...decision])
  expect(calls().filter((name) => name === 'b')).toEqual(['b'])
})
