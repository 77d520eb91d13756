import { once } from 'node:events'
import { request as send } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { readOtlpProtobuf } from '../../src/formats/otlp/read-protobuf.ts'
import { createSdkRecorder } from '../../src/formats/otlp/sdk-spans.ts'
import { readRun } from '../../src/formats/run-file/run-file.ts'
import { run, writeRun } from '../../src/index.ts'
import { IngestBuffer, MAX_BUFFERED_BYTES } from '../../src/node/server/ingest/ingest-buffer.ts'
import { startPageServer } from '../../src/node/server/server.ts'
import { createCliWorkspace } from '../support/cli.ts'
import { startMockServer } from '../support/loopback.ts'
import { createList } from '../support/plans.ts'
import { EPOCH_NS, createExportRequest, createSpan, TRACE_ID } from './support.ts'

async function startServer() {
  const { url, close } = await startPageServer({
    site: createCliWorkspace().path('.'),
    port: 0,
    file: undefined,
    tools: {},
  })
  onTestFinished(close)
  const { origin, hash } = new URL(url)
  const authorization = `Bearer ${hash.replace('#token=', '')}`
  const getIncoming = (path) => fetch(`${origin}/api/incoming${path}`, { headers: { authorization } })
  async function post(body, headers = {}) {
    const requestHeaders = { authorization, 'content-type': 'application/json', ...headers }
    const [response] = await once(
      send(`${origin}/v1/traces`, { method: 'POST', headers: requestHeaders }).end(body),
      'response',
    )
    return {
      status: response.statusCode,
      type: response.headers['content-type'],
      text: String(Buffer.concat(await response.toArray())),
    }
  }
  return {
    url,
    origin,
    authorization,
    post,
    getIncoming,
    text: async (id) => (await getIncoming(`/${id}`)).text(),
    getIngestUpdate: async () => (await getIncoming('')).json(),
  }
}

function mockConsoleWarn() {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  return warn
}

describe('streaming a run to the page', () => {
  const largePlan = createList(40, (n) => ({ id: `n${n}`, tool: 'big', depends_on: n ? [`n${n - 1}`] : [] }))
  const tools = { big: () => String(Math.random()).repeat(5000) }

  test('delivers the complete log in several batches', async () => {
    const { url, text, getIngestUpdate } = await startServer()
    const { log, sent } = run(largePlan, { tools, page: url })
    await sent
    expect(await text(log.header.id)).toBe(writeRun(log))
    expect(await getIngestUpdate()).toMatchObject({ changed: [log.header.id], live: [] })
  })

  test('a long poll returns when a run arrives', async () => {
    const { url, getIncoming } = await startServer()
    const poll = getIncoming('?after=0&wait')
    expect(await Promise.race([poll, sleep(100, 'pending')])).toBe('pending')
    const { log, sent } = run(largePlan, { tools, page: url })
    expect((await (await poll).json()).changed).toEqual([log.header.id])
    await sent
  })

  test('resends from the first line after a 409 response', async () => {
    const server = await startMockServer((response, { index }) => response.writeHead(index === 1 ? 409 : 204).end())
    const { log, sent } = run(largePlan, { tools, page: `${server.url}/#token=t` })
    await sent
    expect(
      server.requests
        .slice(2)
        .map(({ body }) => body)
        .join(''),
    ).toBe(writeRun(log))
  })

  test('does not block the run on an unresponsive server, and has at most one request in flight', async () => {
    const warn = mockConsoleWarn()
    const server = await startMockServer(() => {})
    const waitingTools = {
      big: async () => (await vi.waitFor(() => expect(server.requests).toHaveLength(1)), tools.big()),
    }
    const { result, sent } = run(largePlan, { tools: waitingTools, page: `${server.url}/#token=t` })
    expect((await result).status).toBe('done')
    expect([server.requests.length, warn.mock.calls.length]).toEqual([1, 0])
    server.close()
    await sent
    expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('Cannot reach'))
  })

  test('warns once for an invalid token, and throws for a non-loopback URL', async () => {
    const warn = mockConsoleWarn()
    const { origin, getIngestUpdate } = await startServer()
    await run(largePlan, { tools, page: `${origin}/#token=wrong` }).sent
    expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('403'))
    expect((await getIngestUpdate()).changed).toEqual([])
    expect(() => run(largePlan, { tools, page: 'http://other.example/#token=t' })).toThrow(/full URL/)
  })

  test('works with the --page CLI flag', async () => {
    const { url, text, getIngestUpdate } = await startServer()
    const { dagscope, read } = createCliWorkspace({ 'plan.json': [{ id: 'a', tool: 't' }] })
    expect((await dagscope(['run', 'plan.json', '--simulate', '--page', url, '--out', 'run'])).code).toBe(0)
    expect(await text((await getIngestUpdate()).changed[0])).toBe(read('run'))
    expect(await dagscope(['run', 'plan.json', '--page', '4717'])).toMatchObject({ code: 2 })
  })

  test('evicts finished runs at capacity, but never a run in progress', () => {
    const incoming = new IngestBuffer()
    for (const [id, live] of [
      ['going', true],
      ['over', false],
    ])
      incoming.recordChange(id, { getLines: () => [], revision: '', bytes: MAX_BUFFERED_BYTES / 2, live }, 1000)
    incoming.ensureCapacity('new', 1)
    expect(incoming.getUpdatesSince(0).changed).toEqual(['going'])
    expect(() => incoming.ensureCapacity('new', MAX_BUFFERED_BYTES)).toThrow(/at most/)
  })
})

describe('the OTLP receiver', () => {
  const createRequestBody = (...spans) => JSON.stringify(createExportRequest(spans))
  const PROTOBUF = { 'content-type': 'application/x-protobuf' }
  const values = { text: '北京', whole: -7, fraction: 0.5, yes: true, list: ['a', 'b'] }
  const nativeSpan = {
    traceId: TRACE_ID,
    id: '1'.repeat(16),
    parentId: '',
    name: 'a',
    start: EPOCH_NS,
    end: EPOCH_NS + 1n,
    error: 'boom',
  }
  const links = [{ traceId: TRACE_ID, id: '2'.repeat(16), attributes: { n: 1 } }]
  const events = [{ name: 'e', time: EPOCH_NS, attributes: { n: 2 } }]
  const bytes = ProtobufTraceSerializer.serializeRequest([
    createSdkRecorder()({ ...nativeSpan, attributes: values, links, events }),
  ])

  test('reports a trace as running until its root span arrives', async () => {
    const { post, text, getIngestUpdate } = await startServer()
    expect(await post(createRequestBody(createSpan(2, 'child', 1, 2, { parent: 1 })))).toEqual({
      status: 200,
      type: 'application/json',
      text: '{}',
    })
    expect([(await getIngestUpdate()).live, readRun(await text(TRACE_ID)).status]).toEqual([[TRACE_ID], 'running'])
    await post(gzipSync(createRequestBody(createSpan(1, 'root', 0, 3))), { 'content-encoding': 'gzip' })
    expect((await getIngestUpdate()).live).toEqual([])
    expect(readRun(await text(TRACE_ID))).toMatchObject({
      status: 'done',
      nodes: [{ id: 'root' }, { id: 'root/child' }],
    })
  })

  test("decodes the SDK's protobuf at any buffer offset, and rejects every truncated prefix", async () => {
    const shifted = Buffer.concat([Buffer.alloc(3), bytes]).subarray(3)
    expect(readOtlpProtobuf(shifted)).toMatchObject([{ ...nativeSpan, attributes: values, links, events }])
    for (let end = 1; end < bytes.length; end++) expect(() => readOtlpProtobuf(bytes.subarray(0, end))).toThrow(/./)
    const { post, text } = await startServer()
    expect(await post(bytes, PROTOBUF)).toEqual({ status: 200, type: 'application/x-protobuf', text: '' })
    expect(readRun(await text(TRACE_ID))).toMatchObject({ status: 'failed', time: 0.000001 })
  })

  test('rejects unauthorized, malformed and oversized requests with a specific error', async () => {
    const { post, getIngestUpdate } = await startServer()
    const validBody = createRequestBody(createSpan(1, 'a', 0, 1))
    const invalidRequests = [
      [validBody, { authorization: '' }, 403, /token or the Origin header/],
      [validBody, { origin: 'http://other.example' }, 403, /token or the Origin header/],
      [validBody, { host: 'other.example' }, 403, /127\.0\.0\.1/],
      [validBody, { 'content-type': 'text/plain' }, 415, /Content-Type/],
      [validBody, { 'content-encoding': 'br' }, 415, /gzip/],
      [validBody, { 'content-encoding': 'gzip' }, 400, /not gzip/],
      [validBody.slice(0, -9), {}, 400, /not valid JSON/],
      [bytes.subarray(0, -9), PROTOBUF, 400, /truncated/],
      [gzipSync(Buffer.alloc(65 * 2 ** 20)), { 'content-encoding': 'gzip' }, 413, /64 MB/],
      [validBody, { 'content-length': 65 * 2 ** 20, connection: 'close' }, 413, /64 MB/],
    ]
    for (const [sent, headers, status, text] of invalidRequests)
      expect(await post(sent, headers)).toMatchObject({ status, text: expect.stringMatching(text) })
    expect((await getIngestUpdate()).changed).toEqual([])
  })

  test('accepts a chunked body, up to the size limit', async () => {
    const { post } = await startServer()
    const headers = { 'transfer-encoding': 'chunked' }
    expect(await post(createRequestBody(createSpan(1, 'a', 0, 1)), headers)).toMatchObject({ status: 200, text: '{}' })
    expect(await post(Buffer.alloc(64 * 2 ** 20 + 1), headers)).toMatchObject({ status: 413 })
  })

  test('accepts a dagscope export configured with the environment variables that the page displays', async () => {
    const { origin, authorization, text, getIngestUpdate } = await startServer()
    const env = {
      OTEL_EXPORTER_OTLP_ENDPOINT: origin,
      OTEL_EXPORTER_OTLP_HEADERS: `Authorization=${encodeURIComponent(authorization)}`,
      OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip',
    }
    const plan = [
      ...createList(3000, (n) => ({ id: `n${n}`, tool: 't' })),
      { id: 'all', tool: 't', depends_on: createList(3000, (n) => `n${n}`) },
    ]
    const cliResult = await createCliWorkspace({ 'plan.json': plan }).dagscope(['run', 'plan.json', '--simulate'], {
      env,
    })
    expect(cliResult).toMatchObject({ code: 0, stderr: expect.not.stringContaining('dagscope:') })
    const state = readRun(await text((await getIngestUpdate()).changed[0]))
    expect(state).toMatchObject({ status: 'done', header: { mode: 'simulated' }, nodes: { length: 3001 } })
    expect(state.findNode('all').vertex.ins).toHaveLength(3000)
  })
})
