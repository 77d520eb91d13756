import { expect, test } from 'vitest'
import { createCliWorkspace } from '../support/cli.ts'
import { getHost } from '../support/http.ts'
import { startMockServer, sendJson } from '../support/loopback.ts'

test('resume without the required access flags exits with 2, and leaves the run resumable', async () => {
  const server = await startMockServer((response) => sendJson(response, 200, {}))
  const params = { url: `${server.url}/pay/{{ $.item }}`, method: 'POST', auth: { secret: 'PAY' } }
  const plan = [
    { id: 'ok', type: 'approval', params: { message: 'Pay?' } },
    { id: 'pay', tool: 'http', depends_on: ['ok'], for_each: ['a'], params },
  ]
  const { dagscope, read } = createCliWorkspace({ plan })
  const access = ['--secret', `PAY=${getHost(server)}`, '--allow-host', getHost(server)]
  const options = { env: { PAY: 'dummy-secret-value' } }
  await dagscope(['run', 'plan', '--out', 'run', ...access], options)
  const pausedRunFile = read('run')

  const rejectedResult = await dagscope(['resume', 'run', '--approve', 'ok'], options)
  expect(rejectedResult).toMatchObject({ code: 2, stderr: expect.stringContaining(access.join(' ')) })
  expect(read('run')).toBe(pausedRunFile)
  expect((await dagscope(['resume', 'run', '--approve', 'ok', ...access], options)).code).toBe(0)
  expect(server.requests.map(({ url }) => url)).toEqual(['/pay/a'])
})

test.each([
  ['pinned', ['--set', 'order/pay=1']],
  ['reused', ['--reuse', 'order/pay']],
  ['simulated', ['--simulate-call', 'order/pay']],
])('resume requires no access flags for a %s request', async (_, forkFlags) => {
  const server = await startMockServer((response) => sendJson(response, 200, {}))
  const pay = { id: 'pay', tool: 'http', params: { url: server.url, method: 'POST', auth: { secret: 'PAY' } } }
  const plan = [
    { id: 'ok', type: 'approval', params: { message: 'Pay?' } },
    { id: 'order', type: 'group', depends_on: ['ok'], nodes: [pay] },
  ]
  const { dagscope } = createCliWorkspace({ plan })
  const access = ['--secret', `PAY=${getHost(server)}`, '--allow-host', getHost(server)]
  const options = { env: { PAY: 'dummy-secret-value' } }
  await dagscope(['run', 'plan', '--out', 'source', ...access], options)
  await dagscope(['resume', 'source', '--approve', 'ok', ...access], options)
  expect((await dagscope(['fork', 'source', '--from', 'ok', '--out', 'fork', ...forkFlags])).code).toBe(3)

  expect(await dagscope(['resume', 'fork', '--approve', 'ok'])).toMatchObject({ code: 0, stderr: '' })
  expect(server.requests).toHaveLength(1)
})
