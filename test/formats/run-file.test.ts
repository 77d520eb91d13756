import { expect, test } from 'vitest'
import { replay, resume, run, StoreError, writeRun } from '../../src/index.ts'

const PLAN = [
  { id: 'a', tool: 'echo', params: { text: '天气' } },
  { id: 'b', tool: 'echo', params: { from: '{{ $.a }}' } },
]
const tools = { echo: (params) => params }

async function recordRun(plan = PLAN, input = {}) {
  const { result, log } = run(plan, { tools, input })
  return { summary: await result, text: writeRun(log) }
}

test.each([
  ['as written', (text) => text],
  ['with CRLF and a byte order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['with no final line break', (text) => text.trimEnd()],
])('replays a run file %s', async (_, transformText) => {
  const { summary, text } = await recordRun()
  expect(replay(transformText(text))).toEqual(summary)
})

test('truncation at any offset after the header loses only the incomplete line', async () => {
  const { text } = await recordRun()
  for (let end = text.indexOf('\n') + 1; end < text.length; end++) {
    const completeLines = text.slice(0, text.lastIndexOf('\n', end))
    expect(replay(text.slice(0, end))).toEqual(replay(completeLines))
  }
})

test.each([
  [/line 3: This line is corrupt/, (lines) => lines.with(2, '{"seq"')],
  [/line 3: Expected event 2/, (lines) => lines.toSpliced(2, 1)],
  [/line 2: This event is corrupt/, (lines) => lines.with(1, '{"seq":1,"t":0,"type":"novel"}')],
  [/line 2: The run has no node "z"/, (lines) => lines.with(1, lines[1].replace('"a"', '"z"'))],
  [/line 1: .*version 2.*Update dagscope/, (lines) => lines.with(0, lines[0].replace('"version":1', '"version":2'))],
  [/line 1: The header is truncated/, (lines) => [lines[0].slice(0, 50)]],
  [/line 1: The file is empty/, () => []],
])('reports %s', async (message, corruptLines) => {
  const { text } = await recordRun()
  expect(() => replay(corruptLines(text.split('\n')).join('\n'))).toThrow(message)
})

test.each([
  ['text', 'x'.repeat(50_000)],
  ['list', Array.from({ length: 10_000 }, (_, index) => index)],
])('writes a large %s only once when it is passed between nodes', async (_, largeValue) => {
  const plan = Array.from({ length: 20 }, (__, index) => ({
    id: `n${index}`,
    tool: 'echo',
    params: { index, big: `{{ $.${index ? `n${index - 1}` : 'input'}.big }}` },
  }))
  const { text } = await recordRun(plan, { big: largeValue })
  expect(text.length).toBeLessThan(60_000)
  expect(replay(text).output).toEqual({ index: 19, big: largeValue })
})

test('a store failure stops the run before the next call, and the stored events can be resumed', async () => {
  const calls = []
  const countingTools = { echo: (params) => calls.push(params) }
  const log = { events: [] }
  const store = {
    begin: (header) => void (log.header = header),
    async append(events) {
      if (log.events.length) throw new Error('disk full')
      log.events.push(...events)
    },
  }
  await expect(run(PLAN, { tools: countingTools, store }).result).rejects.toThrow(StoreError)
  expect(calls).toHaveLength(1)
  expect((await resume(writeRun(log), { tools, ask: () => ({ yes: true }) }).result).status).toBe('done')
})
