import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { createWhyReport } from '../../src/analysis/reports.ts'
import { summarizeRun } from '../../src/core/log/summary.ts'
import { importOtlp } from '../../src/formats/otlp/import.ts'
import { readOtlpJson } from '../../src/formats/otlp/read-json.ts'
import { recognise } from '../../src/formats/recognise.ts'
import { readRun, writeRun } from '../../src/formats/run-file/run-file.ts'
import { importTrace } from './support.ts'

const corpusDirectory = process.env.DAGSCOPE_CORPUS
const readCorpusFile = (name) => readFileSync(`${corpusDirectory}/otlp/${name}`, 'utf8')
const sumNumbers = (numbers) => numbers.reduce((a, b) => a + b, 0)

describe.runIf(corpusDirectory)('recorded traces', () => {
  test.each(corpusDirectory ? Object.entries(JSON.parse(readCorpusFile('expected.json')).files) : [])(
    '%s',
    (name, expected) => {
      const text = readCorpusFile(name)
      expect(recognise(text)).toBe('otlp')
      const runs = importOtlp(text).map((entry) => readRun(writeRun(entry.readRun().state)))
      const countOrphans = ({ header }) =>
        Number(/parent is not in the trace.*?(\d+)\./.exec(header.imported.notes)?.[1] ?? 0)
      const orphans = sumNumbers(runs.map(countOrphans))
      expect({
        spans: sumNumbers(runs.map(({ nodes }) => nodes.length)),
        traces: runs.length,
        root_spans: sumNumbers(runs.map(({ root }) => root.listNodes().length)) - orphans,
        orphan_spans: orphans,
        error_spans: sumNumbers(runs.map(({ nodes }) => nodes.filter(({ status }) => status === 'failed').length)),
        duration_ms: Math.max(...runs.map(({ time }) => time)),
      }).toEqual({ ...expected, note: undefined, id_encoding: undefined, per_trace: undefined })
      for (const [id, { spans, duration_ms }] of Object.entries(expected.per_trace ?? {}))
        expect(runs.find(({ header }) => header.id === id)).toMatchObject({
          nodes: { length: spans },
          time: duration_ms,
        })

      const recorded = readOtlpJson(text).spans.map(({ start }) => String(start))
      for (const start of recorded) expect(text).toContain(start)
      for (const state of runs)
        for (const { id } of state.nodes) expect(createWhyReport(state, id).outcome.sentence).toContain(id)
    },
  )

  test('counts the tokens of a model call once when three nested spans report them', () => {
    expect(summarizeRun(importTrace(readCorpusFile('genai-tempo-batches.json'))).tokens).toEqual({
      input: 2256 + 2392,
      output: 13 + 116,
    })
  })

  test('imports OpenInference messages as the request and reply of a model call', () => {
    const call = importTrace(readCorpusFile('openinference-rag-agent.json')).nodes.find(({ id }) =>
      id.endsWith('/ChatOpenAI'),
    )
    expect(call.reports).toMatchObject([
      {
        model: 'gpt-3.5-turbo',
        request: [{ role: 'user' }],
        reply: [{ role: 'assistant' }],
        tokens: { input: 629, output: 19 },
      },
    ])
  })
})
