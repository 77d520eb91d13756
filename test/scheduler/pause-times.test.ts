import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { RunSpanBuilder } from '../../src/formats/otlp/run-span-builder.ts'
import { readRun } from '../../src/formats/run-file/run-file.ts'
import { resume, run, simulateFromRuns, why, writeRun } from '../../src/index.ts'
import { createSimulatedNode } from '../support/plans.ts'

/** Simulates `nodes` with `breakpoints`, and resumes from each pause once the calls in flight have finished. */
async function simulateWithBreakpoints(nodes, breakpoints) {
  const onEvent = ({ type }) => type === 'run_paused' && setTimeout(handle.resume, 5)
  const handle = run(nodes, { simulate: true, breakpoints, onEvent })
  return { summary: await handle.result, text: writeRun(handle.log), events: handle.log.events }
}

const NODES = [
  createSimulatedNode('slow', 6000),
  createSimulatedNode('quick', 1000),
  createSimulatedNode('next', 500, { depends_on: ['quick'] }),
]
const QUICK_RESULT = [{ node: 'quick', on: 'result' }]

test('a call in flight at a breakpoint and the suspended call report their actual durations in summaries, spans and calibration', async () => {
  const { summary, text, events } = await simulateWithBreakpoints(NODES, QUICK_RESULT)
  expect(summary.nodes).toMatchObject({
    slow: { started_ms: 0, ended_ms: 6000 },
    quick: { started_ms: 0, ended_ms: 1000 },
    next: { started_ms: 6000, ended_ms: 6500 },
  })
  expect(events.filter(({ node }) => !node).map(({ type, t }) => [type, t])).toEqual([
    ['run_paused', 1000],
    ['run_resumed', 6000],
    ['run_ended', 6500],
  ])
  const state = readRun(text)
  const getSpanMs = (id) =>
    new RunSpanBuilder(state, false)
      .buildNodeSpans(state.findNode(id))
      .map(({ start, end }) => Number(end - start) / 1e6)
  expect([getSpanMs('slow'), getSpanMs('quick')]).toEqual([
    [6000, 6000],
    [1000, 1000],
  ])
  const simulateFields = simulateFromRuns([text.replace('"mode":"simulated"', '"mode":"real"')])
  expect([simulateFields.get('slow').latency, simulateFields.get('quick').latency]).toEqual(['6000ms', '1000ms'])
})

test('why reports the pause, not a dependency or a rate limit, as the cause of a late start', async () => {
  const nodes = [
    ...NODES,
    createSimulatedNode('other', 2000),
    createSimulatedNode('late', 1, { depends_on: ['other'] }),
  ]
  const { text } = await simulateWithBreakpoints(nodes, QUICK_RESULT)
  expect(JSON.stringify(why(text, 'late'))).toContain(
    'late started at 6 s. It waited until 2 s for other. The run was paused for 4 s of its wait.',
  )
})

const GROUP = [
  createSimulatedNode('slow', 6000),
  {
    id: 'group',
    type: 'group',
    timeout: '2s',
    nodes: [createSimulatedNode('first', 1000), createSimulatedNode('second', 3000, { depends_on: ['first'] })],
  },
]

test("a group's timeout excludes exactly the pause, also after a crash in or after the pause", async () => {
  const { summary, text, events } = await simulateWithBreakpoints(GROUP, [{ node: 'group/first', on: 'result' }])
  expect(summary.nodes.group).toMatchObject({ reason: 'timeout', ended_ms: 7000 })
  const resumeSeq = events.find(({ type }) => type === 'run_resumed').seq
  for (const lineCount of [resumeSeq, resumeSeq + 1]) {
    const retainedLines = text.split(/(?<=\n)/).slice(0, lineCount)
    expect((await resume(retainedLines.join('')).result).nodes.group).toMatchObject({
      reason: 'timeout',
      ended_ms: 7000,
    })
  }
})

test('a real call does not time out during a pause, and the idle remainder of the pause is excluded from run time', async () => {
  const slow = () => (handle.pause(), sleep(600, 'slow'))
  const onEvent = ({ type, node }) => type === 'node_settled' && node === 'a' && setTimeout(handle.resume, 100)
  const nodes = [
    { id: 'a', tool: 'slow', timeout: '500ms' },
    { id: 'child', tool: 'quick', depends_on: ['a'] },
  ]
  const handle = run(nodes, { tools: { slow, quick: () => 1 }, onEvent })
  const { status, nodes: ended } = await handle.result
  expect(status).toBe('done')
  expect(ended.a.ended_ms - ended.a.started_ms).toBeGreaterThan(590)
  expect(ended.child.started_ms).toBe(ended.a.ended_ms)
})

test('a call still in flight at the resume keeps the remainder of its timeouts', async () => {
  const { promise: resumed, resolve } = Promise.withResolvers()
  const wait = async () => {
    handle.pause()
    setTimeout(handle.resume, 700)
    await resumed
    return sleep(10, 'in time')
  }
  const onEvent = ({ type }) => type === 'run_resumed' && resolve()
  const handle = run([{ id: 'a', tool: 'wait', timeout: '600ms', attempt_timeout: '600ms' }], {
    tools: { wait },
    onEvent,
  })
  expect(await handle.result).toMatchObject({ status: 'done', output: 'in time' })
})
