import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { criticalPath, replay, resume, run, simulateFromRuns, why, writeRun } from '../../src/index.ts'
import { createFailingSimulation, createSimulatedNode, type SpyFunction } from '../support/plans.ts'

const countEvents = ({ log }, type) => log.events.filter((event) => event.type === type).length
const waitForPause = (handle, pauseCount = 1) =>
  vi.waitUntil(() => countEvents(handle, 'run_paused') >= pauseCount, { interval: 2 })
const listHeldEvents = ({ log }) => log.events.filter(({ type }) => type === 'node_held')
const listStartedNodes = ({ log }) =>
  log.events.filter(({ type }) => type === 'attempt_started').map(({ node }) => node)
const twoNodePlan = {
  nodes: [
    { id: 'a', tool: 't', params: { n: 1 } },
    { id: 'b', tool: 't', params: { n: '{{ $.a }}' } },
  ],
}
const tools = { t: ({ n }) => n + 1 }

async function runToBreakpoint(plan, node, on, options = { tools }) {
  const handle = run(plan, { ...options, breakpoints: [{ node, on }] })
  await waitForPause(handle)
  return handle
}

test.each([
  [
    'before',
    { kind: 'params', params: { n: 10 } },
    { a: { params: { n: 10 } }, b: { output: 12 } },
    /params were edited/,
  ],
  ['before', { kind: 'output', output: 5 }, { a: { attempts: 0 }, b: { output: 6 } }, /output of a was set manually/],
  [
    'result',
    { kind: 'skip' },
    { a: { reason: 'skipped_by_user' }, b: { reason: 'branch_not_taken' } },
    /skipped manually/,
  ],
  [
    'result',
    { kind: 'fail', error: 'no' },
    { a: { error: 'no' }, b: { reason: 'upstream_failed' } },
    /marked as failed/,
  ],
  ['result', { kind: 'retry' }, { a: { attempts: 2 }, b: { output: 3 } }, /attempt 2/],
])('at a breakpoint on %s, %j takes effect, also after a resume', async (on, act, nodes, sentence) => {
  const handle = await runToBreakpoint(twoNodePlan, 'a', on)
  await handle.act('a', act)
  const lines = writeRun(handle.log).split(/(?<=\n)/)
  const truncatedLog = lines.slice(0, lines.findIndex((line) => line.includes('node_acted')) + 1).join('')
  expect(listStartedNodes(handle)).not.toContain('b')
  handle.setBreakpoints([])
  handle.resume()
  expect((await handle.result).nodes).toMatchObject(nodes)
  expect((await resume(truncatedLog, { tools }).result).nodes).toMatchObject(nodes)
  expect(why(writeRun(handle.log), 'a').outcome.sentence).toMatch(sentence)
})

test('an invalid intervention or breakpoint is rejected, and does not change the log', async () => {
  const schema = { type: 'object', required: ['ok'] }
  const plan = {
    nodes: [
      { id: 'ask', type: 'think', params: { prompt: 'x', schema } },
      createSimulatedNode('other', 1, { depends_on: ['ask'] }),
    ],
  }
  const handle = await runToBreakpoint(plan, 'ask', 'before', { simulate: true })
  const before = writeRun(handle.log)
  await expect(handle.act('asks', { kind: 'skip' })).rejects.toThrow('Did you mean "ask"?')
  await expect(handle.act('other', { kind: 'skip' })).rejects.toThrow('not held')
  await expect(handle.act('ask', { kind: 'retry' })).rejects.toThrow('has not run yet')
  await expect(handle.act('ask', { kind: 'output', output: {} })).rejects.toThrow('required property "ok"')
  await expect(handle.act('ask', { kind: 'output', output: NaN })).rejects.toThrow('not JSON')
  await expect(handle.act('ask', { kind: 'params', params: [] })).rejects.toThrow('expected an object')
  expect(() => handle.setBreakpoints([{ node: 'ask', on: 'before', when: '$.a =' }])).toThrow('Invalid "when"')
  expect(writeRun(handle.log)).toBe(before)
  handle.stop()
  await handle.result
  await expect(handle.act('ask', { kind: 'skip' })).rejects.toThrow('the run has ended')
})

test('a failure breakpoint pauses after the retries and before the fallback, and a held node does not time out', async () => {
  const t = vi.fn<SpyFunction>(({ fixed }) => fixed ?? Promise.reject(new Error('boom')))
  const a = { id: 'a', tool: 't', retry: { max_attempts: 2, base_delay: 0 }, timeout: '300ms', fallback: { value: 0 } }
  const handle = await runToBreakpoint({ nodes: [a] }, 'a', 'failure', { tools: { t } })
  expect(listHeldEvents(handle)).toMatchObject([{ at: 'failure', error: 'boom' }])
  await sleep(350)
  await handle.act('a', { kind: 'params', params: { fixed: 'yes' } })
  await handle.act('a', { kind: 'retry' })
  expect(t).toHaveBeenCalledTimes(2)
  handle.resume()
  expect(await handle.result).toMatchObject({ status: 'done', output: 'yes' })
})

test('a race member that is held with its result still wins', async () => {
  const plan = {
    nodes: [createSimulatedNode('slow', 50, { race_group: 'r' }), createSimulatedNode('fast', 10, { race_group: 'r' })],
  }
  const handle = await runToBreakpoint(plan, 'fast', 'result', { simulate: true })
  await vi.waitUntil(() => listHeldEvents(handle).length === 2)
  handle.resume()
  expect((await handle.result).nodes).toMatchObject({ fast: { status: 'done' }, slow: { reason: 'race_lost' } })
})

test('after a resume, a held race member wins, and the run does not pause for the other member', async () => {
  const nodes = ['first', 'second'].map((id) => ({ id, type: 'aggregate', race_group: 'r' }))
  const handle = await runToBreakpoint({ nodes }, 'first', 'result')
  handle.interrupt()
  await handle.result
  const resumed = await resume(writeRun(handle.log)).result
  expect(resumed.nodes).toMatchObject({ first: { status: 'done' }, second: { reason: 'race_lost' } })
})

test('a breakpoint condition selects one item, and a condition that cannot be evaluated pauses with its error', async () => {
  const plan = {
    nodes: [
      createSimulatedNode('each', 1, { for_each: [1, 2, 3] }, '{{ $.item }}'),
      createSimulatedNode('last', 1, { depends_on: ['each'] }),
    ],
  }
  const breakpoints = [
    { node: 'each', on: 'result', when: '$.each == 2' },
    { node: 'last', on: 'before', when: '$.nope > 1' },
  ]
  const handle = run(plan, {
    simulate: true,
    breakpoints,
    onEvent: ({ type }) => type === 'run_paused' && handle.resume(),
  })
  await handle.result
  expect(listHeldEvents(handle)).toMatchObject([
    { node: 'each[1]' },
    { node: 'last', when_error: expect.stringContaining('"nope"') },
  ])
})

test('a step starts exactly one node, the held one first, and `runTo` pauses once', async () => {
  const plan = {
    nodes: [
      createSimulatedNode('long', 900),
      createSimulatedNode('other', 500),
      createSimulatedNode('each', 1, { for_each: [1, 2] }),
      createSimulatedNode('short', 1),
    ],
  }
  const handle = run(plan, { simulate: true, runTo: 'short' })
  await waitForPause(handle)
  expect(listStartedNodes(handle)).toEqual([])
  handle.step()
  await waitForPause(handle, 2)
  expect(listStartedNodes(handle)).toEqual(['short'])
  handle.step()
  await waitForPause(handle, 3)
  expect(listStartedNodes(handle)).toEqual(['short', 'long'])
  handle.runTo('each')
  await waitForPause(handle, 4)
  handle.resume()
  await handle.result
  expect(listHeldEvents(handle).map(({ node }) => node)).toEqual(['short', 'each[0]'])
})

test('a held result persists through an interruption, and its call is not repeated', async () => {
  const t = vi.fn<SpyFunction>(tools.t)
  const handle = await runToBreakpoint(twoNodePlan, 'a', 'result', { tools: { t } })
  handle.interrupt()
  await handle.result
  expect(why(writeRun(handle.log), 'a').outcome.sentence).toBe('a is held at a breakpoint with its result.')
  expect((await resume(writeRun(handle.log), { tools: { t } }).result).output).toBe(3)
  expect(t).toHaveBeenCalledTimes(2)
})

test("calibration uses the tool's result, not a manually set output", async () => {
  const handle = await runToBreakpoint(twoNodePlan, 'a', 'result')
  await handle.act('a', { kind: 'output', output: 50 })
  handle.resume()
  await handle.result
  expect(simulateFromRuns([writeRun(handle.log)]).get('a')).toMatchObject({ output: 2, fail_rate: 0 })
})

test('a pinned node needs no tool, and its pin stays out of the plan', async () => {
  const plan = {
    nodes: [{ id: 'a', tool: 'absent', delay: '1h', simulate: createFailingSimulation() }, twoNodePlan.nodes[1]],
  }
  const { result, log } = run(plan, { tools, pins: { a: 4041 } })
  await result
  expect(replay(writeRun(log))).toMatchObject({ output: 4042, nodes: { a: { pinned: true, attempts: 0 } } })
  expect(JSON.stringify(log.header.plan)).not.toContain('4041')
  expect(log.events[0].t).toBe(0)
  expect(criticalPath(writeRun(log))).toEqual(['a', 'b'])
  expect(() => run(plan, { tools, pins: { aa: 1 } })).toThrow('Cannot pin "aa"')
})
