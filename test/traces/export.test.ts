import { afterEach, expect, test, vi } from 'vitest'
import { redactErrorText } from '../../src/formats/otlp/span-attributes.ts'
import { resume, run, writeRun } from '../../src/index.ts'
import { startMockServer, sendJson } from '../support/loopback.ts'
import { listExportedSpans } from './support.ts'

afterEach(() => void (vi.unstubAllEnvs(), vi.restoreAllMocks()))

async function startReceiver(env = {}, status = 200) {
  const server = await startMockServer((response) => sendJson(response, status, {}))
  const variables = { OTEL_EXPORTER_OTLP_ENDPOINT: 'URL', OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json', ...env }
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value.replace('URL', server.url))
  const listSpans = () => server.requests.flatMap(({ body }) => listExportedSpans(JSON.parse(body)))
  return { ...server, listSpans, findSpan: (name) => listSpans().find((span) => span.name === name) }
}

const rejectWithError = () => Promise.reject(new Error('down'))
const TOOLS = {
  fails: rejectWithError,
  echo: (params, { report }) => (
    report({ model: 'm', request: params, reply: 'SECRET', tokens: { input: 3, output: 1 } }),
    params
  ),
}
const PLAN = {
  name: 'trip',
  input: { word: 'SECRET' },
  nodes: [
    { id: 'a', tool: 'echo', params: { word: '{{ $.input.word }}é' }, race_group: 'first' },
    { id: 'b', tool: 'fails', race_group: 'first', delay: '1h' },
    {
      id: 'c',
      tool: 'fails',
      depends_on: ['first'],
      retry: { max_attempts: 2, base_delay: '1ms' },
      fallback: { tool: 'echo' },
    },
    { id: 'd', tool: 'echo', condition: '$.a.word == "x"', soft_depends_on: ['c'] },
  ],
}

test('exports a span for the run, each node and each attempt, with links and without content', async () => {
  const { listSpans, findSpan, requests } = await startReceiver({
    OTEL_EXPORTER_OTLP_HEADERS: 'x-key=a%20b',
    OTEL_SERVICE_NAME: 'shop',
  })
  await run(PLAN, { tools: TOOLS }).sent
  const getSpanName = (id) => listSpans().find(({ spanId }) => spanId === id)?.name
  expect(
    listSpans()
      .map(({ name, parentSpanId }) => `${getSpanName(parentSpanId)} > ${name}`)
      .toSorted(),
  ).toEqual([
    'a > echo attempt 1',
    'c > echo fallback',
    'c > fails attempt 1',
    'c > fails attempt 2',
    'trip > a',
    'trip > b',
    'trip > c',
    'trip > d',
    'undefined > trip',
  ])
  expect(findSpan('c').links.map(({ spanId }) => getSpanName(spanId))).toEqual(['a', 'b'])
  expect(findSpan('a').attributes).toMatchObject({
    'dagscope.tool': 'echo',
    'dagscope.status': 'done',
    'dagscope.race.won': true,
    'dagscope.simulated': false,
    'dagscope.input.bytes': Buffer.byteLength('{"word":"SECRETé"}'),
    'dagscope.output.bytes': Buffer.byteLength('{"word":"SECRETé"}'),
  })
  expect(findSpan('b').attributes).toMatchObject({ 'dagscope.race.won': false, 'dagscope.reason': 'race_lost' })
  expect(findSpan('c').attributes).toMatchObject({ 'dagscope.retries': 1, 'dagscope.fallback.used': true })
  expect(findSpan('d').attributes).toMatchObject({ 'dagscope.condition.result': false })
  expect(findSpan('fails attempt 2').status).toEqual({ code: 2, message: 'down' })
  expect(findSpan('echo attempt 1').attributes).toMatchObject({
    'gen_ai.request.model': 'm',
    'gen_ai.usage.input_tokens': 3,
  })
  expect(requests[0]).toMatchObject({
    url: '/v1/traces',
    headers: { 'x-key': 'a b' },
    body: expect.stringContaining('"shop"'),
  })
  expect(requests.map(({ body }) => body).join()).not.toContain('SECRET')
})

test('includes content when enabled, and uses the traces endpoint URL unchanged', async () => {
  const { findSpan, requests } = await startReceiver({
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true',
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'URL/mine',
  })
  await run(PLAN, { tools: TOOLS }).sent
  expect(findSpan('a').attributes['output.value']).toBe('{"word":"SECRETé"}')
  expect(requests[0].url).toBe('/mine')
})

test('omits an output that fails accept from the exported error text', async () => {
  const { requests } = await startReceiver()
  const rejectedNode = { id: 'a', tool: 'echo', params: { word: '{{ $.input.word }}' }, accept: '$.a.word == "x"' }
  await run(
    { input: PLAN.input, nodes: [{ id: 'g', type: 'group', nodes: [rejectedNode], fallback: { tool: 'fails' } }] },
    { tools: TOOLS },
  ).sent
  const sent = requests.map(({ body }) => body).join()
  expect(sent).toContain('does not satisfy')
  expect(sent).not.toContain('SECRET')
})

test.each([
  { OTEL_EXPORTER_OTLP_ENDPOINT: '' },
  { OTEL_SDK_DISABLED: 'TRUE' },
  { OTEL_TRACES_EXPORTER: 'none' },
  { OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'grpc' },
])('exports nothing and passes no traceparent to tools with %o', async (env) => {
  vi.spyOn(console, 'warn').mockImplementation(() => {})
  const { requests } = await startReceiver(env)
  const { result, sent } = run([{ id: 'a', tool: 't' }], { tools: { t: (_, { traceparent }) => traceparent } })
  expect((await result).output).toBeNull()
  await sent
  expect(requests).toEqual([])
})

test("an HTTP request has the traceparent of its attempt's span", async () => {
  const { findSpan } = await startReceiver()
  const api = await startMockServer((response, { index }) => sendJson(response, index ? 200 : 503, {}))
  const plan = [{ id: '天气', tool: 'http', params: { url: api.url }, retry: { base_delay: '1ms' } }]
  await run(plan, { allowHosts: ['127.0.0.1'] }).sent
  expect(api.requests.map(({ headers }) => headers.traceparent)).toEqual(
    [1, 2].map((n) => findSpan(`http attempt ${n}`)).map(({ traceId, spanId }) => `00-${traceId}-${spanId}-01`),
  )
})

test('a resumed run continues the same trace and exports no span twice', async () => {
  const { listSpans } = await startReceiver()
  const first = run(
    [
      { id: 'a', tool: 'echo' },
      { id: 'leave', type: 'approval', depends_on: ['a'] },
    ],
    { tools: TOOLS },
  )
  await first.sent
  await resume(writeRun(first.log), { tools: TOOLS, ask: () => ({ yes: true }) }).sent
  expect(listSpans().map(({ name }) => name)).toEqual(['a', 'echo attempt 1', 'leave', 'run'])
  expect(new Set(listSpans().map(({ traceId }) => traceId)).size).toBe(1)
})

test('a 401 from the receiver logs one warning and does not fail the run', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  await startReceiver({}, 401)
  const { result, sent } = run(PLAN, { tools: TOOLS })
  expect((await result).status).toBe('degraded')
  await sent
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('Unauthorized'))
})

test.each([
  ['Lookup failed: private', 'Lookup failed …'],
  ['查询失败：私密。请重试', '查询失败 …'],
  ['x'.repeat(200), `${'x'.repeat(120)} …`],
])('exports only the first clause of an error when content is disabled: %#', (error, sent) =>
  expect(redactErrorText(error, false)).toBe(sent),
)
