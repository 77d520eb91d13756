import { expect, test } from 'vitest'
import { defineTool, fork, PlanError, replay, resume, run, writeRun } from '../../src/index.ts'
import { startMockServer, startMockModel, sendModelReply } from '../support/loopback.ts'

const formatAction = (word) => JSON.stringify({ thought: `I need ${word}`, next: { tool: 'lookup', params: { word } } })
const formatAnswer = (text) => JSON.stringify({ thought: 'Enough', next: { answer: text } })
const getMessages = ({ body }) => JSON.parse(body).messages.map(({ content }) => content)
const agents = { scholar: { instructions: 'Be exact.', tools: ['lookup'], max_steps: 3, model: 'small' } }

function startAgentRun({ url }, node = {}, options = {}) {
  const words = []
  const lookup = defineTool({
    description: 'Finds a word',
    run: ({ word }) => (words.push(word), word === 'bad' ? Promise.reject(new Error('No such word')) : `about ${word}`),
  })
  const nodes = [
    { id: 'topic', tool: 'topic' },
    {
      id: 'study',
      type: 'sub_agent',
      agent: 'scholar',
      goal: 'Study {{ $.topic }}',
      retry: { base_delay: '1ms' },
      ...node,
    },
  ]
  const environment = {
    model: { baseUrl: url },
    tools: { lookup, topic: () => 'tea', other: () => words.push('other') },
  }
  return { ...run({ agents, nodes }, { ...environment, ...options }), words, world: environment }
}

test('runs each thought and action as a child node, and passes the observation to the model', async () => {
  const model = await startMockModel(formatAction('tea'), formatAnswer('Tea is a leaf.'))
  const { result, log } = startAgentRun(model)
  const summary = await result
  expect(summary).toMatchObject({ status: 'done', output: 'Tea is a leaf.' })
  expect(Object.keys(summary.nodes)).toEqual(['topic', 'study', 'study/thought_1', 'study/action_1', 'study/thought_2'])
  expect(summary.nodes['study/action_1']).toMatchObject({ params: { word: 'tea' }, output: 'about tea' })
  expect(getMessages(model.requests[1])).toEqual([
    expect.stringMatching(/^Be exact\.[^]*Your tools:\n- lookup\(\): Finds a word$/),
    'Study tea',
    formatAction('tea'),
    'Observation:\nabout tea',
  ])
  expect(model.requests.map(({ body }) => JSON.parse(body).model)).toEqual(['small', 'small'])
  expect(replay(writeRun(log)).nodes).toEqual(summary.nodes)
})

test("passes an action's error to the model as an observation", async () => {
  const model = await startMockModel(formatAction('bad'), 'It has no entry.')
  expect(await startAgentRun(model).result).toMatchObject({ status: 'degraded', output: 'It has no entry.' })
  expect(getMessages(model.requests[1]).at(-1)).toBe('The tool failed: No such word')
})

test('stops at max_steps, and requests a final answer in the last step', async () => {
  const model = await startMockModel(formatAction('again'))
  const { result, words } = startAgentRun(model)
  expect((await result).nodes.study).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('within its 3 steps'),
  })
  expect(words).toHaveLength(2)
  expect(getMessages(model.requests[2]).at(-1)).toContain('no steps left')
})

test("rejects a call to a tool that is not in the agent's tool list", async () => {
  const { result, words } = startAgentRun(await startMockModel(JSON.stringify({ next: { tool: 'other', params: {} } })))
  expect((await result).nodes.study.error).toContain('requested "other", but its tools are lookup')
  expect(words).toEqual([])
})

test('does not evaluate references in model output', async () => {
  const { result, words } = startAgentRun(
    await startMockModel(formatAction('{{ $.topic }}'), formatAction('{{ $.'), formatAnswer('{{ $.input }}')),
  )
  expect((await result).output).toBe('{{ $.input }}')
  expect(words).toEqual(['{{ $.topic }}', '{{ $.'])
})

test('pauses at a breakpoint on a step, and applies edited params', async () => {
  const running = startAgentRun(
    await startMockModel(formatAction('tea'), formatAnswer('Done')),
    {},
    {
      breakpoints: [{ node: 'study/action_1', on: 'before' }],
      onEvent: ({ type, node }) =>
        type === 'node_held' && running.act(node, { kind: 'params', params: { word: 'milk' } }).then(running.resume),
    },
  )
  await running.result
  expect(running.words).toEqual(['milk'])
})

test('resume and fork do not repeat completed steps', async () => {
  const model = await startMockServer((response, request) =>
    sendModelReply(response, getMessages(request).length > 2 ? formatAnswer('Done') : formatAction('tea')),
  )
  const { result, log, words, world: environment } = startAgentRun(model)
  await result
  const lines = writeRun(log).split('\n')
  const lineIndex = lines.findIndex((line) => line.includes('study/thought_2') && line.includes('attempt_started'))
  expect((await resume(`${lines.slice(0, lineIndex).join('\n')}\n`, environment).result).output).toBe('Done')
  expect((await fork(writeRun(log), { ...environment, from: 'study/thought_2' }).result).output).toBe('Done')
  expect([words, model.requests.length]).toEqual([['tea'], 4])
})

test('runs once per for_each item, with dependency outputs in the prompt', async () => {
  const model = await startMockServer((response, request) => sendModelReply(response, getMessages(request)[1]))
  const { result } = startAgentRun(model, { for_each: ['a', 'b'], goal: 'On {{ $.item }}', depends_on: ['topic'] })
  expect((await result).output).toEqual(['a', 'b'].map((item) => `On ${item}\n\nResult of "topic":\ntea`))
})

test('a built-in agent with no tools returns its reply as plain text', async () => {
  const model = await startMockModel('{"answer": "is only a sample"}')
  expect((await startAgentRun(model, { agent: 'writer_agent' }).result).output).toBe('{"answer": "is only a sample"}')
})

test.each([
  [/no agent "reserch_agent".*research_agent/, { agent: 'reserch_agent' }, {}],
  [/no tool "lookup" for the agent "scholar"/, {}, { tools: { topic: () => 1 } }],
  [/needs a model/, {}, { model: undefined }],
])('throws a PlanError before the run starts: %s', (message, node, options) => {
  expect(() => startAgentRun({ url: 'http://127.0.0.1:1' }, node, options)).toThrow(PlanError)
  expect(() => startAgentRun({ url: 'http://127.0.0.1:1' }, node, options)).toThrow(message)
})

test("a simulation uses the node's simulate fields, and mocks the referenced output fields", async () => {
  const nodes = [
    { id: 'a', type: 'sub_agent', agent: 'research_agent', simulate: { latency: '2s' } },
    {
      id: 'b',
      type: 'sub_agent',
      agent: 'unknown',
      goal: '{{ $.a.facts[0] }}',
      simulate: { latency: '1s', output: 'Done' },
    },
  ]
  expect(await run(nodes, { simulate: true }).result).toMatchObject({
    status: 'done',
    duration_ms: 3000,
    output: 'Done',
  })
})

test.each(['Post {"answer": 42} to /quiz.', 'It has {"next": "/page/2"} in it.', 'Set {"tool": "eslint"} there.'])(
  'treats prose that contains JSON as the final answer: %s',
  async (prose) => expect((await startAgentRun(await startMockModel(prose)).result).output).toBe(prose),
)

test.each(['{"action": "lookup", "action_input": {}}', '<tool_call>{"name": "lookup", "arguments": {}}</tool_call>'])(
  'retries a tool call in an unsupported format instead of returning it: %s',
  async (call) =>
    expect((await startAgentRun(await startMockModel(call, formatAnswer('Tea'))).result).output).toBe('Tea'),
)
