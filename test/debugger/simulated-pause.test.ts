import { expect, test } from 'vitest'
import { diff, fork, run, writeRun } from '../../src/index.ts'

test('a pause does not let a simulated call complete after its timeout', async () => {
  const slow = { tool: 't', simulate: { latency: '30s' } }
  const nodes = [
    { id: 'own', ...slow, timeout: '2s' },
    { id: 'group', type: 'group', timeout: '2s', nodes: [{ id: 'child', ...slow }] },
    { id: 'quick', tool: 't', simulate: { latency: '1s' } },
  ]
  const onEvent = ({ type }) => type === 'run_paused' && setTimeout(handle.resume, 20)
  const handle = run({ nodes }, { simulate: true, breakpoints: [{ node: 'quick', on: 'result' }], onEvent })
  expect((await handle.result).nodes).toMatchObject({ own: { reason: 'timeout' }, group: { reason: 'timeout' } })
})

test('a fork that reuses a race does not differ from its source at the losing node', async () => {
  const nodes = ['1s', '2s'].map((latency, index) => ({
    id: `n${index}`,
    tool: 't',
    race_group: 'r',
    simulate: { latency },
  }))
  const source = run({ nodes }, { simulate: true })
  await source.result
  const copy = fork(writeRun(source.log), {})
  await copy.result
  expect(diff(writeRun(source.log), writeRun(copy.log)).first).toBeNull()
})

test('slowing a fast simulation when it asks for an approval does not use up the timeout', async () => {
  const handle = run([{ id: 'ask', type: 'approval', timeout: '5m', params: { message: 'Continue?' } }], {
    simulate: true,
    speed: 10_000,
    async ask() {
      // At this speed, 50 ms of a blocked thread are more than eight minutes of virtual time.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50)
      await Promise.resolve()
      handle.setSpeed(1)
      await new Promise((resolve) => setTimeout(resolve, 20))
      return { yes: true }
    },
  })
  expect((await handle.result).nodes.ask).toMatchObject({ status: 'done', output: { approved: true } })
})
