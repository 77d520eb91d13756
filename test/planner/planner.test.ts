import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { defineTool, planPrompt, run, writeRun } from '../../src/index.ts'
import {
  formatStreamChunk,
  startMockServer,
  startMockModel,
  sendModelReply,
  sendJson,
  startEventStream,
} from '../support/loopback.ts'

const toJson = JSON.stringify
const createLookupNode = (id, fields = {}) => ({ id, tool: 'lookup', params: { word: id }, ...fields })
const createThinkNode = (id, prompt, fields = {}) => ({ id, type: 'think', params: { prompt }, ...fields })
const VALID_REPLY = toJson({ name: 'Look', nodes: [createLookupNode('a')] })
const UNKNOWN_DEPENDENCY_REPLY = toJson([createLookupNode('a', { depends_on: ['ghost'] })])
const params = {
  type: 'object',
  required: ['word'],
  additionalProperties: false,
  properties: { word: { type: 'string' } },
}
const tools = { lookup: defineTool({ description: 'Finds a word', params, run: ({ word }) => `about ${word}` }) }
const listNodeIds = ({ plan }) => plan.nodes.map(({ id }) => id)
const formatStrategies = ({ steps }) =>
  steps.map(({ rung: strategy, problems }) => `${strategy} ${problems.length ? 'no' : 'yes'}`).join(', ')
const parseRequestBody = ({ body }) => JSON.parse(body)

async function planWithMockModel(replies, options = {}, prompt = 'Search for tea') {
  const { url, requests } = await (typeof replies === 'function'
    ? startMockServer(replies)
    : startMockModel(...replies))
  return { ...(await planPrompt(prompt, { model: { baseUrl: url }, tools, mode: 'plan', ...options })), requests }
}

describe('the fallback chain', () => {
  test('sends the tools, agents, schema and history to the model', async () => {
    const result = await planWithMockModel([VALID_REPLY], { history: [{ prompt: 'Name a drink', answer: 'Tea' }] })
    expect(formatStrategies(result)).toBe('structured yes')
    expect(result).toMatchObject({ madeBy: 'model', plan: { name: 'Look', goal: 'Search for tea' }, problems: [] })
    const { messages, response_format: format } = parseRequestBody(result.requests[0])
    expect(messages[0].content).toMatch(/lookup\(\{ word: string \}\): Finds a word[^]*writer_agent/)
    expect(messages[1].content).toMatch(/Name a drink\nAnswer: Tea[^]*Search for tea/)
    expect(toJson(format.json_schema.schema)).toContain('"enum":["lookup"]')
  })

  test('retries without the schema if the server rejects it', async () => {
    const result = await planWithMockModel((response, request) =>
      parseRequestBody(request).response_format
        ? sendJson(response, 400, { error: { message: 'This response_format type is unavailable now' } })
        : sendModelReply(response, VALID_REPLY),
    )
    expect(formatStrategies(result)).toBe('structured no, extracted yes')
  })

  test.each([
    [
      'after a draft in its reasoning',
      `<think>${toJson([createLookupNode('draft')])}</think>Here:\n\`\`\`json\n${VALID_REPLY}\n\`\`\``,
    ],
    ['in its reasoning alone', `<think>So: ${VALID_REPLY}</think>See above.`],
    ['with faults of syntax', "Sure! {nodes: [{id: 'a', tool: 'lookup', params: {word: 'a',},},]} Enjoy."],
  ])('extracts the plan %s', async (_, reply) => {
    const result = await planWithMockModel([reply])
    expect([listNodeIds(result), formatStrategies(result)]).toEqual([['a', 'answer'], 'structured no, extracted yes'])
  })

  test.each([(plan) => plan, (plan) => `\`\`\`json\n${plan}\n\`\`\``])(
    'preserves a fenced code block inside a prompt',
    async (wrap) => {
      const prompt = 'Explain:\n```yaml\n- id: x\n```\nbriefly'
      const { plan } = await planWithMockModel([
        wrap(toJson({ nodes: [createThinkNode('a', prompt), createThinkNode('b', 'Hi')] }, null, 2)),
      ])
      expect(plan.nodes[0].params.prompt).toBe(prompt)
    },
  )

  test.each([
    ['"ghost"', UNKNOWN_DEPENDENCY_REPLY],
    ['needs params.word', toJson([{ id: 'a', tool: 'lookup', params: { wrd: 'a' } }])],
    ['There is no tool "teleport"', toJson([{ id: 'a', tool: 'teleport' }])],
    ['not a plan', '{"name": "tea"}'],
  ])('retries once with the problem %s', async (problem, reply) => {
    const result = await planWithMockModel([reply, VALID_REPLY])
    expect(formatStrategies(result)).toBe('structured no, retry yes')
    expect(parseRequestBody(result.requests[1]).messages.at(-1).content).toContain(problem)
  })

  test('falls back to keyword rules, and reports it in madeBy', async () => {
    const result = await planWithMockModel([UNKNOWN_DEPENDENCY_REPLY])
    expect([result.madeBy, formatStrategies(result)]).toEqual(['rules', 'structured no, retry no, rules yes'])
    expect(result.requests).toHaveLength(2)
  })

  test.each([
    ['a length limit', (response) => sendModelReply(response, VALID_REPLY, 'length')],
    ['a stream that ends', (response) => startEventStream(response).end(formatStreamChunk(VALID_REPLY))],
    [
      'a socket that closes',
      (response) => startEventStream(response).write(formatStreamChunk(VALID_REPLY), () => response.destroy()),
    ],
    [
      'a list that is never closed',
      (response) => sendModelReply(response, `{"nodes": [${toJson(createLookupNode('a'))}, {"id": "b"`),
    ],
    ['reasoning that is never closed', (response) => sendModelReply(response, `<think>${VALID_REPLY}`)],
  ])('rejects a truncated reply with %s', async (_, answer) => {
    expect((await planWithMockModel(answer)).madeBy).toBe('rules')
  })

  test.each([
    (response) => sendModelReply(response, "I'm sorry, but I can't help with that."),
    (response) => sendModelReply(response, `<think>${VALID_REPLY}</think>抱歉，我无法协助。`),
    (response) => sendModelReply(response, '', 'content_filter'),
  ])('throws if the model declines the request', async (answer) => {
    await expect(planWithMockModel(answer)).rejects.toThrow(/The model refused/)
  })

  test('calls onNodes as each node of the streamed reply completes', async () => {
    const emittedNodes = []
    const reply = toJson({ name: 'Two', nodes: [createLookupNode('a'), createLookupNode('b')] })
    await planWithMockModel(
      (response) =>
        startEventStream(response).end(
          [...reply].map((character) => formatStreamChunk(character)).join('') + formatStreamChunk('', 'stop'),
        ),
      {
        onNodes: (nodes) => emittedNodes.push(nodes),
      },
    )
    expect(emittedNodes).toEqual([[], [createLookupNode('a')], [createLookupNode('a'), createLookupNode('b')]])
  })

  const replies = process.env.DAGSCOPE_CORPUS && join(process.env.DAGSCOPE_CORPUS, 'llm-replies')
  test.runIf(replies)('rejects real model replies that contain other JSON', async () => {
    const names = readdirSync(replies).filter((name) => name.endsWith('.txt'))
    expect(names).toHaveLength(12)
    for (const name of names) {
      const { madeBy, steps } = await planWithMockModel([readFileSync(join(replies, name), 'utf8')])
      expect([madeBy, steps.at(-2).problems[0]], name).toEqual(['rules', expect.stringContaining('not a plan')])
    }
  })
})

describe('unknown tools and agents', () => {
  test('are removed with their dependents, and the other nodes remain', async () => {
    const nodes = [
      createLookupNode('a'),
      { id: 'verify', tool: 'check_identity' },
      createLookupNode('pay', { depends_on: ['verify'] }),
      createLookupNode('receipt', { params: { word: '{{ $.pay }}' } }),
      createLookupNode('log', { soft_depends_on: ['pay'], fallback: { tool: 'shout' } }),
      { id: 'poet', type: 'sub_agent', agent: 'poet_agent', goal: 'Rhyme' },
      createThinkNode('answer', 'Sum up {{ $.a }} and {{ $.receipt.total }}', { depends_on: ['log', 'poet'] }),
    ]
    const result = await planWithMockModel([toJson({ nodes })])
    expect([listNodeIds(result), result.problems]).toEqual([['a', 'log', 'answer'], []])
    expect(result.leftOut).toEqual([
      'There is no tool "check_identity", so "verify" is omitted.',
      'There is no tool "shout", so the fallback of "log" is omitted.',
      'There is no agent "poet_agent", so "poet" is omitted.',
      '"pay" needs "verify", so it is omitted too.',
      '"answer" runs without "poet".',
      '"receipt" needs "pay", so it is omitted too.',
      '"log" runs without "pay".',
      '"answer" runs without "receipt".',
    ])
    expect(result.plan.nodes[2].params.prompt).toContain('{{ $.a }} and (no result from receipt)')
  })

  test('are removed from a race, and references are redirected to the race group', async () => {
    const nodes = [
      createLookupNode('a', { race_group: 'r' }),
      { id: 'b', tool: 'oracle', race_group: 'r' },
      createLookupNode('c', { params: { word: '{{ $.b }}' } }),
    ]
    const { plan } = await planWithMockModel([toJson(nodes)])
    expect(plan.nodes[1].params).toEqual({ word: '{{ $.r }}' })
  })
})

test('the answer node receives all results, even after a failure, and the prompt is not parsed for references', async () => {
  const prompt = 'What does {{ $.secret }} mean?'
  const { plan } = await planWithMockModel(
    [toJson([createLookupNode('a'), createLookupNode('b', { depends_on: ['a'] }), createLookupNode('c')])],
    {},
    prompt,
  )
  const { url, requests } = await startMockModel('Half an answer')
  const lookup = ({ word }) => (word === 'b' ? Promise.reject(new Error('down')) : `about ${word}`)
  expect(await run(plan, { model: { baseUrl: url }, tools: { lookup } }).result).toMatchObject({
    status: 'degraded',
    output: 'Half an answer',
  })
  expect(parseRequestBody(requests[0]).messages.at(-1).content).toBe(
    `${prompt}\n\nResult of "a":\nabout a\n\nNo result came from "b".\n\nResult of "c":\nabout c`,
  )
})

describe('mode selection', () => {
  test.each([
    ['Hello!', 'chat', ['answer']],
    ['Write a haiku about rain clouds', 'chat', ['write']],
    ['What do my notes say about tea?', 'retrieval', ['notes', 'answer']],
    ['知识库里关于茶的内容是什么', 'retrieval', ['notes', 'answer']],
    ['weather in Paris', 'tool', ['weather', 'answer']],
    ['Compare A and B, then write a report', 'plan', ['search', 'search_2', 'compare', 'write']],
  ])('without a model, %j selects the mode %s', async (prompt, mode, nodes) => {
    const result = await planPrompt(prompt)
    expect([result.mode, listNodeIds(result).length]).toEqual([mode, nodes.length])
  })

  test.each([
    ['{"mode": "chat"}', 'chat', 1],
    ['{"mode": "tool"}', 'tool', 2],
    ['No idea', 'plan', 2],
  ])('queries the model for an ambiguous prompt, and parses %s as %s', async (reply, mode, requestCount) => {
    const result = await planWithMockModel([reply, VALID_REPLY], { mode: undefined })
    expect([result.mode, result.requests.length]).toEqual([mode, requestCount])
  })

  test('is overridden by the mode option', async () => {
    const result = await planWithMockModel(
      [VALID_REPLY],
      { mode: 'chat', history: [{ prompt: 'Hi', answer: 'Hello' }] },
      'Compare A and B',
    )
    expect(result).toMatchObject({ madeBy: 'form', requests: [], input: { earlier: [{ answer: 'Hello' }] } })
  })
})

describe('a follow-up', () => {
  const current = {
    goal: 'Plan a trip',
    nodes: [
      createLookupNode('hotel', { retry: { max_attempts: 5 }, simulate: { latency: '1s' } }),
      { id: 'mine', tool: 'not_lent' },
      createLookupNode('museum'),
      createThinkNode('answer', 'Sum up', { soft_depends_on: ['hotel', 'mine', 'museum'] }),
    ],
  }
  const planFollowUp = (replies) =>
    planWithMockModel(replies, { current, mode: undefined }, 'also check flights, in parallel')

  test('revises the plan, and preserves the fields that the reply omits', async () => {
    const { mode, diff, plan } = await planFollowUp([
      toJson({
        nodes: [createLookupNode('flights'), createLookupNode('hotel', { params: { word: 'inn' } })],
        remove: ['museum'],
      }),
    ])
    expect([mode, diff]).toEqual(['revise', { added: ['flights'], changed: ['hotel', 'answer'], removed: ['museum'] }])
    expect(plan.nodes).toEqual([
      { ...current.nodes[0], params: { word: 'inn' } },
      current.nodes[1],
      createThinkNode('answer', 'Sum up', { soft_depends_on: ['hotel', 'mine', 'flights'] }),
      createLookupNode('flights'),
    ])
  })

  test('can consist of a removal only', async () => {
    expect((await planFollowUp([toJson({ nodes: [], remove: ['museum'] })])).diff.removed).toEqual(['museum'])
  })

  test('falls back to adding a lookup by keyword rules', async () => {
    const { madeBy, diff, plan } = await planFollowUp(['{"nodes": [null]}'])
    expect([madeBy, diff]).toEqual(['rules', { added: ['web', 'notes'], changed: ['answer'], removed: [] }])
    expect(plan.nodes.at(-1).params).toEqual({ query: 'flights' })
  })
})

describe('on_failure: replan', () => {
  const plan = {
    goal: 'Learn about tea',
    nodes: [
      createLookupNode('first'),
      { id: 'shop', tool: 'closed', on_failure: 'replan', depends_on: ['first'] },
      createLookupNode('next', { depends_on: ['shop'] }),
    ],
  }
  const toolsWithFailure = { ...tools, closed: () => Promise.reject(new Error('The shop is closed')) }

  test('requests nodes from the model, retries once if they are invalid, and logs the calls', async () => {
    const { url, requests } = await startMockModel(
      toJson({ nodes: [createLookupNode('next', { depends_on: ['shop'] })] }),
      toJson({
        nodes: [
          createLookupNode('market'),
          createLookupNode('next', { params: { word: '{{ $.market }} {{ $.first }}' } }),
        ],
      }),
    )
    const { result, log } = run(plan, { model: { baseUrl: url }, tools: toolsWithFailure })
    expect(await result).toMatchObject({ status: 'degraded', output: 'about about market about first' })
    expect(parseRequestBody(requests[0]).messages[1].content).toMatch(
      /Learn about tea[^]*The shop is closed[^]*first: about first/,
    )
    expect(log.events.filter(({ reply }) => reply).map(({ node }) => node)).toEqual(['shop', 'shop'])
  })

  test("can reference a loop's item and dependencies, and use the plan's agents", async () => {
    const { url } = await startMockModel(
      toJson({ nodes: [{ id: 'next', type: 'sub_agent', agent: 'clerk', goal: '{{ $.item }} {{ $.first }}' }] }),
      'Filed',
    )
    const each = { id: 'each', type: 'group', for_each: ['tea'], nodes: plan.nodes.slice(1) }
    const loopPlan = { agents: { clerk: { instructions: 'File it.' } }, nodes: [createLookupNode('first'), each] }
    const { nodes } = await run(loopPlan, { model: { baseUrl: url }, tools: toolsWithFailure }).result
    expect(nodes['each[0]/next']).toMatchObject({ status: 'done', output: 'Filed' })
  })

  test('replays from a recording with the same token counts', async () => {
    const usage = `data: ${toJson({ choices: [], usage: { prompt_tokens: 30, completion_tokens: 10 } })}\n\n`
    const { url } = await startMockServer((response) =>
      startEventStream(response).end(formatStreamChunk(toJson([createLookupNode('next')]), 'stop') + usage),
    )
    const { result, log } = run(plan, { model: { baseUrl: url }, tools: toolsWithFailure })
    const { tokens } = await result
    expect(tokens.input).toBeGreaterThan(0)
    expect((await run(plan, { recording: writeRun(log) }).result).tokens).toEqual(tokens)
  })

  test('skips downstream nodes if the model returns no valid nodes', async () => {
    const { url } = await startMockModel(toJson({ nodes: [{ id: 'x', tool: 'teleport' }] }))
    const { result, log } = run(plan, { model: { baseUrl: url }, tools: toolsWithFailure })
    expect((await result).nodes.next.reason).toBe('upstream_failed')
    expect(log.events.find(({ type }) => type === 'replan_failed').error).toContain('teleport')
  })
})

describe('a revision preserves the dependencies and conditions', () => {
  const current = {
    input: { urgent: true },
    nodes: [
      { id: 'ok', type: 'approval' },
      createLookupNode('quote', { depends_on: ['ok'], condition: '$.input.urgent' }),
      { id: 'pay', tool: 'old', depends_on: ['quote'], timeout: '5s', params: { sum: 1, memo: 'x' } },
    ],
  }
  const revisePlan = (replies, plan = current) =>
    planWithMockModel(
      replies.map((reply) => toJson(reply)),
      { mode: 'revise', current: plan },
    )

  test('of a node whose tool changes', async () => {
    const { plan } = await revisePlan([{ nodes: [createLookupNode('pay')] }])
    expect(plan.nodes[2]).toEqual(createLookupNode('pay', { depends_on: ['quote'], timeout: '5s' }))
  })

  test('of a removed node', async () => {
    const { plan } = await revisePlan([{ remove: ['quote'] }])
    expect(plan.nodes[1]).toMatchObject({ id: 'pay', depends_on: ['ok'], condition: '$.input.urgent' })
  })

  test('and retries if a tool references a removed node or the reply is malformed', async () => {
    const planWithReference = {
      ...current,
      nodes: current.nodes.with(2, { id: 'pay', tool: 'old', params: { sum: '{{ $.quote }}', memo: 'x' } }),
    }
    const correctedReply = { remove: ['quote'], nodes: [{ id: 'pay', params: { sum: 2, memo: null } }] }
    for (const firstReply of [{ remove: ['quote'] }, { nodes: [{ id: 'pay', soft_depends_on: { a: 1 } }] }]) {
      const result = await revisePlan([firstReply, correctedReply], planWithReference)
      expect(formatStrategies(result)).toBe('structured no, retry yes')
      expect(result.plan.nodes[1]).toEqual({
        id: 'pay',
        tool: 'old',
        params: { sum: 2 },
        depends_on: ['ok'],
        condition: '$.input.urgent',
      })
    }
  })
})

test.each([
  'I cannot generate a plan for that.',
  'I must decline this request.',
  "Sorry, I can't.",
  'I’m sorry, but I can’t continue.',
])('ignores a draft in the reasoning if the answer is %j', (answer) =>
  expect(planWithMockModel([`<think>${VALID_REPLY}</think>${answer}`])).rejects.toThrow('The model refused'),
)

test('retries if the answer retracts the draft in the reasoning', async () => {
  const result = await planWithMockModel([
    `<think>${toJson([createLookupNode('draft')])}</think>That would not work.`,
    VALID_REPLY,
  ])
  expect(listNodeIds(result)).toEqual(['a', 'answer'])
})

test('a final JSON plan takes precedence over a YAML draft', async () => {
  const result = await planWithMockModel([
    `\`\`\`yaml\nnodes: [${toJson(createLookupNode('draft'))}]\n\`\`\`\nBetter:\n\`\`\`json\n${VALID_REPLY}\n\`\`\``,
  ])
  expect(listNodeIds(result)).toEqual(['a', 'answer'])
})
