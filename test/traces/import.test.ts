import { describe, expect, test } from 'vitest'
import { findCriticalPath } from '../../src/analysis/causality/critical-path.ts'
import { createWhyReport } from '../../src/analysis/reports.ts'
import { summarizeRun } from '../../src/core/log/summary.ts'
import { importOtlp } from '../../src/formats/otlp/import.ts'
import { fork, resume, writeRun } from '../../src/index.ts'
import { createList } from '../support/plans.ts'
import {
  encodeAttributes,
  getDependencyIds,
  EPOCH_NS,
  importTrace,
  createExportRequest,
  createSpan,
} from './support.ts'

const importSpans = (...spans) => importTrace(createExportRequest(spans.flat()))
const getImportNotes = (state) => state.header.imported.notes.join('\n')
const createUsageAttributes = (input, output) => ({
  'gen_ai.usage.input_tokens': input,
  'gen_ai.usage.output_tokens': output,
})

function getImportError(text) {
  try {
    importOtlp(text)
  } catch ({ message, offset }) {
    return { message, at: text.slice(offset, offset + 24) }
  }
}

describe('request envelopes', () => {
  const spans = [createSpan(2, 'child', 1, 2.000001, { parent: 1 }), createSpan(1, 'root', 0, 3)]
  const [firstRequest, secondRequest] = spans.map((singleSpan) => createExportRequest([singleSpan]))
  const requestText = JSON.stringify(createExportRequest(spans))
  const toBase64Field = (_, key, id) => `"${key}":"${Buffer.from(id, 'hex').toString('base64')}"`

  test.each(
    Object.entries({
      'a list': JSON.stringify([firstRequest, secondRequest]),
      lines: `${JSON.stringify(firstRequest)}\r\n\r\n${JSON.stringify(secondRequest)}\r\n`,
      'indented requests in a row': [firstRequest, secondRequest]
        .map((part) => JSON.stringify(part, null, 2))
        .join('\n'),
      batches: requestText.replace('resourceSpans', 'batches').replace('scopeSpans', 'instrumentationLibrarySpans'),
      "a query's answer": `{"trace":${requestText}}`,
      'snake case': requestText.replace(/"\w+":/g, (key) => key.replace(/[A-Z]/g, '_$&').toLowerCase()),
      'base64 ids': requestText.replace(/"(\w+Id)":"(\w+)"/g, toBase64Field),
      'upper-case ids': requestText.replaceAll('ab', 'AB'),
      'unquoted nanoseconds': requestText.replace(/Nano":"(\d+)"/g, 'Nano": $1'),
      'a trailing comma': requestText.replace(/}$/, ',}'),
    }),
  )('imports the same run from %s', (_, text) => {
    expect(writeRun(importTrace(text))).toBe(writeRun(importTrace(requestText)))
  })

  test('preserves nanosecond precision', () => {
    const state = importTrace(requestText)
    expect(state.header.imported.start_ns).toBe(String(EPOCH_NS))
    expect(state.findNode('root/child').endedAt).toBe(2.000001)
    expect(state.events.find((event) => event.span).span.end_ns).toBe(String(EPOCH_NS + 2_000_001n))
  })

  test('returns one entry for each trace in a file', () => {
    const other = createSpan(1, 'other', 5, 6, { traceId: 'cd'.repeat(16) })
    expect(importOtlp(JSON.stringify(createExportRequest([...spans, other]))).map(({ title }) => title)).toEqual([
      `root · 2 spans · 3 ms · trace ${'ab'.repeat(16)}`,
      `other · 1 span · 1 ms · trace ${'cd'.repeat(16)}`,
    ])
  })

  test('skips a truncated last line, and reports the offset of any other error', () => {
    expect(getImportNotes(importTrace(`${requestText}\n${requestText.slice(0, 90)}`))).toMatch(/last line is truncated/)
    expect(getImportError(`${requestText}\n{"resourceSpans": oops}\n${requestText}`).at).toMatch(/^oops/)
    expect(getImportError(requestText.slice(0, 90)).message).toMatch(/not valid JSON/)
    expect(getImportError('{"resourceSpans":[]}').message).toMatch(/has no spans/)
    expect(getImportError(requestText.replace('"spanId":"0000000000000001"', '"spanId":"one"'))).toEqual({
      message: expect.stringContaining('resourceSpans[0].scopeSpans[0].spans[1].spanId must be 16 hex digits'),
      at: expect.stringContaining('"spanId":"one"'),
    })
  })
})

describe('dependency order', () => {
  test('is inferred from timing without transitive edges, and is marked as inferred', () => {
    const state = importSpans(
      createSpan(1, 'a', 0, 10),
      createSpan(2, 'b', 10, 30),
      createSpan(3, 'c', 12, 20),
      createSpan(4, 'd', 31, 40),
    )
    expect(getDependencyIds(state)).toEqual({ a: [], b: ['a?'], c: ['a?'], d: ['b?', 'c?'] })
    expect(state.header.imported.inferred).toEqual(['b', 'c', 'd'])
    expect(createWhyReport(state, 'd').start.sentence).toMatch(/after b had ended.*inferred from timing/)
  })

  test('is taken from span links when present, including links between groups', () => {
    const state = importSpans(
      [createSpan(1, 'a', 0, 10), createSpan(2, 'b', 10, 20), createSpan(3, 'c', 20, 30)],
      [createSpan(4, 'inner', 1, 2, { parent: 1 }), createSpan(5, 'late', 21, 22, { parent: 3, links: [4, 99] })],
    )
    expect(getDependencyIds(state)).toMatchObject({ b: ['a?'], c: ['a'] })
    expect(getImportNotes(state)).toMatch(/Links that are not drawn.*: 1\./)
  })

  test('has no cycle for circular links or simultaneous zero-duration spans', () => {
    const state = importSpans(
      createSpan(1, 'a', 0, 5, { links: [2] }),
      createSpan(2, 'b', 0, 5, { links: [1] }),
      createSpan(3, 'c', 9, 9),
      createSpan(4, 'd', 9, 9),
    )
    expect(getDependencyIds(state)).toEqual({ a: ['b'], b: [], c: ['a?', 'b?'], d: ['c?'] })
  })

  test('does not fully connect two consecutive sets of parallel spans, but gives each earlier span a successor', () => {
    const edges = Object.values(
      getDependencyIds(importSpans(createList(400, (n) => createSpan(n + 1, 'x', n < 200 ? 0 : 2, n < 200 ? 1 : 3)))),
    )
    expect(edges.flat().length).toBeLessThan(1500)
    expect(new Set(edges.flat()).size).toBe(200)
  })

  test('includes child spans in the critical path', () => {
    const state = importSpans(
      createSpan(1, 'r', 0, 50),
      createSpan(2, 'quick', 1, 5, { parent: 1 }),
      createSpan(3, 'slow', 2, 45, { parent: 1 }),
    )
    expect(findCriticalPath(state).map(({ id }) => id)).toEqual(['r/slow', 'r'])
  })
})

describe('nesting', () => {
  test('flattens spans that exceed the maximum group depth', () => {
    const state = importSpans(createList(5000, (n) => createSpan(n + 1, 's', n, 10_000 - n, { parent: n })))
    expect(state.nodes).toHaveLength(5000)
    expect(Math.max(...state.nodes.map(({ id }) => id.split('/').length))).toBe(21)
    expect(getImportNotes(state)).toMatch(/maximum group depth.*: 4,979\./)
  })

  test('retains every span despite orphans, parent cycles and duplicates', () => {
    const [a, b] = [createSpan(1, 'a', 0, 9, { parent: 2 }), createSpan(2, 'b', 0, 9, { parent: 1 })]
    const state = importSpans(
      createSpan(9, 'below', 1, 2, { parent: 2 }),
      a,
      b,
      b,
      createSpan(3, 'lost', 0, 1, { parent: 77 }),
      createSpan(3, 'twin', 4, 5),
    )
    expect(state.nodes.map(({ id }) => id).toSorted()).toEqual(['b', 'b/a', 'b/below', 'lost', 'twin'])
    expect(getImportNotes(state)).toMatch(/Duplicate.*1\.\n.*parent is not.*1\.\n.*own ancestors.*1\./)
  })

  test('shifts all spans of a server with clock skew equally, and allows a child to end after its parent', () => {
    const server = [
      createSpan(2, 'a', -500, -490, { parent: 1 }),
      createSpan(3, 'b', -480, -470, { parent: 1 }),
      createSpan(4, 'q', -499, -495, { parent: 2 }),
    ]
    const state = importTrace([
      createExportRequest([createSpan(1, 'call', 0, 40), createSpan(5, 'log', 39, 60, { parent: 1 })]),
      createExportRequest(server, 'server'),
    ])
    const times = Object.fromEntries(state.nodes.map(({ id, startedAt, endedAt }) => [id, [startedAt, endedAt]]))
    expect(times).toEqual({
      call: [0, 40],
      'call/a': [0, 10],
      'call/a/q': [1, 5],
      'call/b': [20, 30],
      'call/log': [39, 60],
    })
    expect(getImportNotes(state)).toMatch(/clock skew.*: 2\./)
  })

  test('derives a unique id from any span name, and retains the name as the label', () => {
    const names = ['GET /a?b', 'GET /a/b', 'GET_a_b_2', 'input', '', '查天气', '{{ $.x }}', '__proto__', '🙂']
    const state = importSpans(names.map((name, n) => createSpan(n + 1, name, n, n + 1)))
    expect(state.nodes.map(({ id }) => id)).toEqual([
      'GET_a_b',
      'GET_a_b_2',
      'GET_a_b_2_2',
      'input_2',
      'span',
      '查天气',
      'x',
      'proto',
      'span_2',
    ])
    expect(state.findNode('x').spec.source.name).toBe('{{ $.x }}')
  })
})

describe('semantic conventions', () => {
  test('counts tokens repeated by parent spans once, but counts both a model call and an agent nested in its tool', () => {
    const state = importSpans(
      createSpan(1, 'agent', 0, 9, {
        has: { 'gen_ai.operation.name': 'invoke_agent', ...createUsageAttributes(400, 40) },
      }),
      createSpan(2, 'chat', 1, 8, {
        parent: 1,
        has: { 'gen_ai.operation.name': 'chat', ...createUsageAttributes(100, 10) },
      }),
      createSpan(3, 'tool', 2, 7, { parent: 2, has: { 'gen_ai.tool.name': 'ask' } }),
      createSpan(4, 'chat', 3, 6, {
        parent: 3,
        has: { 'gen_ai.operation.name': 'chat', ...createUsageAttributes(300, 30) },
      }),
    )
    expect(summarizeRun(state).tokens).toEqual({ input: 400, output: 40 })
    expect(state.nodes.map(({ tokens }) => tokens.input)).toEqual([0, 100, 0, 300])
  })

  test('imports GenAI messages, tool arguments and tool results', () => {
    const serializeMessage = (role, content) => JSON.stringify([{ role, parts: [{ type: 'text', content }] }])
    const chat = {
      'gen_ai.request.model': 'm',
      'gen_ai.input.messages': serializeMessage('user', 'Hi {{ $.a }}'),
      'gen_ai.output.messages': serializeMessage('assistant', 'Hello'),
    }
    const tool = {
      'gen_ai.tool.name': 'find',
      'gen_ai.tool.call.arguments': '{"id":9007199254740993}',
      'gen_ai.tool.call.result': '[not JSON',
    }
    const state = importSpans(createSpan(1, 'chat', 0, 1, { has: chat }), createSpan(2, 'tool', 1, 2, { has: tool }))
    expect(summarizeRun(state).nodes).toMatchObject({
      chat: { params: { messages: [{ parts: [{ content: 'Hi {{ $.a }}' }] }] }, output: 'Hello' },
      tool: { params: { id: '9007199254740993' }, output: '[not JSON' },
    })
  })

  test('reads an error from the status or exception event, and fails the run only for a root span error', () => {
    const events = [
      { name: 'exception', attributes: encodeAttributes({ 'exception.type': 'IOError', 'exception.message': 'down' }) },
    ]
    const inner = createSpan(2, 'b', 1, 2, { parent: 1, error: '', events })
    expect(summarizeRun(importSpans(createSpan(1, 'a', 0, 3), inner))).toMatchObject({
      status: 'degraded',
      nodes: { 'a/b': { error: 'IOError: down' } },
    })
    const failed = importSpans(createSpan(1, 'a', 0, 3, { error: 'boom' }), inner)
    expect(createWhyReport(failed, 'a').outcome.chain).toEqual(['a/b', 'a'])
    expect(failed.status).toBe('failed')
  })
})

test('an imported run cannot be resumed or forked', () => {
  const text = writeRun(importSpans(createSpan(1, 'a', 0, 1)))
  expect(() => resume(text.replace(/.*\n$/, ''))).toThrow(/imported from a trace/)
  expect(() => fork(text, { from: 'a' })).toThrow(/imported from a trace/)
})

test.each([
  ['done', 'done', []],
  ['paused', 'running', []],
  ['DONE', 'running', ['Spans whose dagscope.status is not one that dagscope writes, shown as unfinished: 1.']],
])(
  'imports a native run with status %s as %s, and adds a note only for an unknown status',
  (statusAttribute, status, notes) => {
    const state = importTrace(
      createExportRequest([
        createSpan(1, 'run', 0, 9, { has: { 'dagscope.span': 'run', 'dagscope.status': statusAttribute } }),
        createSpan(2, 'a', 0, 9, { parent: 1, has: { 'dagscope.span': 'node', 'dagscope.status': 'done' } }),
      ]),
    )
    expect([state.status, state.header.imported.notes]).toEqual([status, notes])
  },
)
