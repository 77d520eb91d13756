import { afterEach, describe, expect, test, vi } from 'vitest'
import { DeferredWork } from '../../src/core/scheduler/deferred-work.ts'
import { resume, run, writeRun } from '../../src/index.ts'
import { getEvaluationCost } from '../../src/plan/expressions/budget.ts'
import { LIMITS } from '../../src/plan/values/limits.ts'
import { createList, simulatePlan } from '../support/plans.ts'

/**
 * The cost of comparing two equal values is proportional to their size, so each evaluation quickly exceeds a scheduler
 * step's budget.
 */
const createRows = () => ['x'.repeat(LIMITS.schedulerStepCost + 1000)]
const CONDITION = '$.input.pair.left == $.input.pair.right'
const REFERENCE = '{{ $.input[?@.left == @.right].id }}'
const ITEM_COUNT = 1000

function createPlan(fields, itemCount = ITEM_COUNT, otherNodes = []) {
  return {
    input: { pair: { id: 7, left: createRows(), right: createRows() } },
    settings: { concurrency: 2 * ITEM_COUNT },
    nodes: [{ id: 'loop', for_each: createList(itemCount, (index) => index), ...fields }, ...otherNodes],
  }
}

const tools = {
  echo: ({ value = 1 }) => value,
  reject: () => Promise.reject(new Error('rejected')),
  hang: () => new Promise(() => {}),
}
const PARAMS = { tool: 'echo', params: { value: REFERENCE } }
const createGroup = (child, fields = {}) => ({ type: 'group', nodes: [{ id: 'child', ...child }], ...fields })

const CASES = Object.entries({
  params: PARAMS,
  condition: createGroup({ tool: 'echo', condition: CONDITION }),
  'params after a delay': createGroup({ ...PARAMS, delay: '1ms' }),
  accept: { tool: 'echo', accept: CONDITION },
  'fallback after an error': { tool: 'reject', fallback: { value: REFERENCE } },
  'fallback after a timeout': { tool: 'hang', timeout: '1ms', fallback: { value: REFERENCE } },
  'group output': createGroup({ tool: 'echo' }, { output: REFERENCE }),
})

/** Returns a function that counts the costly evaluations since this call. */
function createEvaluationCounter() {
  const initialCost = getEvaluationCost()
  return () => Math.floor((getEvaluationCost() - initialCost) / LIMITS.schedulerStepCost)
}

afterEach(() => vi.restoreAllMocks())

describe.each(CASES)('a for_each with a costly %s', (_name, fields) => {
  test("logs an independent node's result and stops before most items are evaluated", async () => {
    const countEvaluations = createEvaluationCounter()
    const waitForEvaluations = () => vi.waitUntil(() => countEvaluations() >= 3, { interval: 1, timeout: 20_000 })
    const otherNodes = [
      { id: 'independent', tool: 'waitForEvaluations' },
      { id: 'dependant', tool: 'echo', depends_on: ['independent'] },
    ]
    const handle = run(createPlan(fields, ITEM_COUNT, otherNodes), {
      tools: { ...tools, waitForEvaluations },
      onEvent: ({ type, node }) => void (type === 'node_settled' && node === 'dependant' && setTimeout(handle.stop)),
    })
    const { status, nodes } = await handle.result
    expect([status, nodes.independent.status, nodes.dependant.status]).toEqual(['cancelled', 'done', 'done'])
    expect(countEvaluations()).toBeLessThan(ITEM_COUNT / 10)
  })

  test('evaluates every item once and completes', async () => {
    const countEvaluations = createEvaluationCounter()
    const { output } = await run(createPlan(fields, 10), { tools }).result
    expect(output).toHaveLength(10)
    expect(countEvaluations()).toBe(10)
  })
})

test('a resume completes the items that were deferred at an interrupt', async () => {
  const handle = run(createPlan(PARAMS, 20), {
    tools,
    onEvent: ({ type, node }) => void (type === 'node_settled' && node === 'loop[2]' && handle.interrupt()),
  })
  expect((await handle.result).nodes['loop[19]'].status).toBe('pending')
  const { nodes } = await resume(writeRun(handle.log), { tools, ask: () => true }).result
  expect(nodes.loop.output).toEqual(createList(20, () => [7]))
})

test('an unanswered approval does not end the process while items are deferred', async () => {
  const fields = createGroup({ tool: 'echo', condition: `!(${CONDITION})` })
  const { status, nodes } = await run(createPlan(fields, 10, [{ id: 'ask', type: 'approval' }]), { tools }).result
  expect([status, nodes.loop.status]).toEqual(['paused', 'done'])
})

test('deferral takes no virtual time and produces deterministic events', async () => {
  const plan = createPlan({ ...PARAMS, simulate: { latency: '10ms' } }, 10)
  const handles = createList(2, () => run(plan, { simulate: true, seed: 1 }))
  for (const { result } of handles) expect((await result).duration_ms).toBe(10)
  expect(handles[0].log.events).toEqual(handles[1].log.events)
})

test('plain references to a large value and simple conditions are not deferred', async () => {
  const dequeueTask = vi.spyOn(DeferredWork.prototype, 'dequeueTask')
  const countEvaluations = createEvaluationCounter()
  const child = { tool: 'echo', condition: '$.index >= 0', params: { value: '{{ $.input.pair }}' } }
  expect((await simulatePlan(createPlan(createGroup(child)))).status).toBe('done')
  expect([countEvaluations(), dequeueTask.mock.calls.length]).toEqual([0, 0])
})
