import { expect, test } from 'vitest'
import { criticalPath, replay } from '../../src/index.ts'
import { createList, createSimulatedNode } from '../support/plans.ts'
import { createDependsOn, createFailingStep, recordRun } from './support.ts'

const RACE_FIELDS = { race_group: 'r' }
const createRoundLatencies = (...latenciesMs) => ({
  simulate: { rounds: latenciesMs.map((ms) => ({ latency: `${ms}ms` })) },
})

test.each([
  [
    'the slower branch',
    {},
    [
      createSimulatedNode('a', 1),
      createSimulatedNode('b', 9, createDependsOn('a')),
      createSimulatedNode('c', 5, createDependsOn('a')),
      createSimulatedNode('d', 1, createDependsOn('b', 'c')),
    ],
    'a b d',
  ],
  ["a race's winner", {}, [createSimulatedNode('a', 5, RACE_FIELDS), createSimulatedNode('b', 9, RACE_FIELDS)], 'a'],
  [
    'the last failure of a race',
    {},
    [
      createFailingStep('a', 5, RACE_FIELDS),
      createFailingStep('b', 9, RACE_FIELDS),
      createSimulatedNode('c', 1, { soft_depends_on: ['r'] }),
    ],
    'b c',
  ],
  [
    'a soft edge past a skip',
    {},
    [
      createFailingStep('a', 9),
      createSimulatedNode('b', 1, createDependsOn('a')),
      createSimulatedNode('c', 1, { soft_depends_on: ['b'] }),
    ],
    'a b c',
  ],
  [
    'a failure, not what it skipped',
    {},
    [createFailingStep('a', 9), createSimulatedNode('b', 1, createDependsOn('a'))],
    'a',
  ],
  [
    'a wave',
    { schedule: 'waves' },
    [createSimulatedNode('a', 1), createSimulatedNode('slow', 9), createSimulatedNode('b', 1, createDependsOn('a'))],
    'slow b',
  ],
  [
    'freed slots',
    { concurrency: 2 },
    [createSimulatedNode('a', 9), createSimulatedNode('b', 7), createSimulatedNode('c', 5)],
    'b c',
  ],
  [
    "a loop's slowest item",
    {},
    [
      createSimulatedNode('a', 1),
      createSimulatedNode('e', 1, { for_each: [1, 2, 3], ...createDependsOn('a'), ...createRoundLatencies(1, 9, 2) }),
      createSimulatedNode('z', 1, createDependsOn('e')),
    ],
    'a e[1] e z',
  ],
  ['every round', {}, [createSimulatedNode('e', 1, { repeat: { max: 3 } })], 'e[0] e[1] e[2] e'],
  [
    'a replan',
    {},
    [
      createFailingStep('a', 1, {
        on_failure: 'replan',
        simulate: { fail_rate: 1, replan: [createSimulatedNode('b', 1)] },
      }),
      createSimulatedNode('b', 1, createDependsOn('a')),
    ],
    'a b',
  ],
])('the critical path includes %s', async (_, settings, nodes, path) => {
  expect(criticalPath(await recordRun({ settings, nodes }))).toEqual(path.split(' '))
})

test.each(['eager', 'waves'])(
  'call durations on the critical path sum to the run duration under slot contention with schedule %s',
  async (schedule) => {
    const simulate = { latency: { min: '1ms', max: '90ms' } }
    const nodes = createList(60, (n) =>
      createSimulatedNode(`n${n}`, 0, { simulate, ...(n > 9 && createDependsOn(`n${n >> 1}`, `n${(n * 7) % 9}`)) }),
    )
    for (let seed = 1; seed <= 20; seed++) {
      const text = await recordRun(
        { settings: { schedule, concurrency: 4, limits: seed % 2 ? { t: { concurrency: 3 } } : {} }, nodes },
        { seed },
      )
      const summary = replay(text)
      const durationsMs = criticalPath(text).map((id) => summary.nodes[id].ended_ms - summary.nodes[id].started_ms)
      expect(durationsMs.reduce((sum, ms) => sum + ms)).toBeCloseTo(summary.duration_ms, 3)
    }
  },
)
