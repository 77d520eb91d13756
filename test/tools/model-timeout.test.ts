import { expect, test, vi } from 'vitest'
import { run } from '../../src/index.ts'
import { startMockServer, sendModelReply } from '../support/loopback.ts'

// In a separate file, because the HTTP client creates its shared timer on the first request.
test('a model request does not time out after six minutes without a response', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true })
  const model = await startMockServer(async (response) => {
    await vi.advanceTimersByTimeAsync(360_000)
    sendModelReply(response, 'At last')
  })
  const plan = [{ id: 'slow', type: 'think', params: { prompt: 'Hi' }, retry: { max_attempts: 1 } }]
  const { nodes } = await run(plan, { model: { baseUrl: model.url, model: 'm' } }).result
  expect(nodes.slow).toMatchObject({ output: 'At last', error: null })
})
