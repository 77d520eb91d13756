import { expect, test } from 'vitest'
import { RunHistory } from '../../src/core/log/history.ts'
import { readRun } from '../../src/formats/run-file/run-file.ts'
import { fork, run, writeRun } from '../../src/index.ts'
import { formatStreamChunk, startMockServer, sendJson, startEventStream } from '../support/loopback.ts'

const USAGE = `data: ${JSON.stringify({ choices: [], usage: { prompt_tokens: 60, completion_tokens: 40 } })}\n\n`
const sendReply = (response) =>
  startEventStream(response).end(`${formatStreamChunk('hi')}${formatStreamChunk('', 'stop')}${USAGE}data: [DONE]\n\n`)
const createThinkNode = (id, fields) => ({ id, type: 'think', params: { prompt: id }, ...fields })

test("each call's tokens are counted once, also in a loop, and a reused call counts none", async () => {
  const model = { baseUrl: (await startMockServer(sendReply)).url }
  const { result, log } = run(
    { nodes: [createThinkNode('one'), createThinkNode('each', { for_each: [1, 2, 3], depends_on: ['one'] })] },
    { model },
  )
  expect((await result).tokens).toEqual({ input: 240, output: 160 })
  const state = readRun(writeRun(log))
  const history = new RunHistory(state)
  expect(history.getTokensAt(Infinity)).toEqual({ input: 240, output: 160 })
  expect(history.getTokensAt(Infinity, state.findNode('each'))).toEqual({ input: 180, output: 120 })
  expect(history.getTokensAt(1)).toEqual({ input: 0, output: 0 })
  expect((await fork(writeRun(log), { model, from: 'each[0]' }).result).tokens).toEqual({ input: 60, output: 40 })
})

test("every attempt's exact request and reply are logged, and the key is not", async () => {
  const { url, requests } = await startMockServer((response, { index }) =>
    index ? sendReply(response) : sendJson(response, 503, {}),
  )
  const { result, log } = run(
    { nodes: [createThinkNode('ask', { retry: { base_delay: 0 } })] },
    { model: { baseUrl: url, model: 'm', apiKey: 'sk-made-up' } },
  )
  await result
  const [first, second] = requests.map(({ body }) => JSON.parse(body))
  expect(readRun(writeRun(log)).findNode('ask').reports).toEqual([
    { attempt: 1, model: 'm', request: first },
    { attempt: 2, model: 'm', request: second, reply: 'hi', tokens: { input: 60, output: 40 } },
  ])
  expect(writeRun(log)).not.toContain('sk-made-up')
})
