import { describe, expect, test } from 'vitest'
import { explainNode } from '../../src/analysis/explain/explain-node.ts'
import { translateToChinese } from '../../src/app/ui/i18n/chinese.ts'
import { why } from '../../src/index.ts'
import { createList, createSimulatedNode } from '../support/plans.ts'
import { createDependsOn, createFailingStep, recordHistory, recordRun } from './support.ts'

const retry = { max_attempts: 3, base_delay: '100ms', jitter: 0 }
const RACE_FIELDS = { race_group: 'r' }
const FAILURE_SENTENCE = 'a failed: Simulated failure.'

describe('the outcome explanation', () => {
  test.each([
    [
      'a skip after a failure',
      [
        createFailingStep('a', 10, { retry }),
        createSimulatedNode('b', 1, createDependsOn('a')),
        createSimulatedNode('x', 1, createDependsOn('b')),
      ],
      'x was skipped because a failed. a failed after 3 attempts: Simulated failure.',
      'a b x',
    ],
    [
      'a false condition',
      [
        createSimulatedNode('a', 1, {}, { temp: 20 }),
        createSimulatedNode('b', 1, { condition: '$.a.temp > 30 || $.a.hot' }),
        createSimulatedNode('x', 1, createDependsOn('b')),
      ],
      'x was skipped because b did not run. b was skipped because $.a.temp > 30 || $.a.hot is false: $.a.temp is 20, $.a.hot is missing.',
      'a b x',
    ],
    [
      'a rejected approval',
      [{ id: 'a', type: 'approval', simulate: { approve: false } }, createSimulatedNode('x', 1, createDependsOn('a'))],
      'x was skipped because a did not run. a was rejected.',
      'a x',
    ],
    [
      'a lost race',
      [createSimulatedNode('a', 1, RACE_FIELDS), createSimulatedNode('x', 9, RACE_FIELDS)],
      'x was cancelled: lost the race to a. a won the race r.',
      'a x',
    ],
    [
      'a race with no winner',
      [
        createFailingStep('a', 1, RACE_FIELDS),
        createFailingStep('b', 9, RACE_FIELDS),
        createSimulatedNode('x', 1, createDependsOn('r')),
      ],
      `x was skipped because a failed. ${FAILURE_SENTENCE}`,
      'a x',
    ],
    [
      'an abort',
      [createFailingStep('a', 1, { on_failure: 'abort' }), createSimulatedNode('x', 9)],
      `x was cancelled: a aborted the run. ${FAILURE_SENTENCE}`,
      'a x',
    ],
    [
      'a fallback',
      [createFailingStep('x', 1, { fallback: { value: 1 } })],
      'x used its fallback after it failed: Simulated failure.',
      'x',
    ],
    [
      'a failed fallback',
      [createFailingStep('x', 1, { fallback: { tool: 'u', simulate: { attempts: [{ error: 'down' }] } } })],
      'x failed: Simulated failure. The fallback failed too: down.',
      'x',
    ],
    ['a timeout', [createSimulatedNode('x', 90, { timeout: '10ms' })], 'x failed: Timed out after 10 ms.', 'x'],
    [
      'a failure inside a loop',
      [
        {
          id: 'x',
          type: 'group',
          for_each: [1],
          nodes: [createFailingStep('a', 1), createSimulatedNode('b', 1, createDependsOn('a'))],
        },
      ],
      'x failed because x[0]/a failed. x[0]/a failed: Simulated failure.',
      'x[0]/a x[0]/b x[0] x',
    ],
    [
      'a replan',
      [
        createFailingStep('a', 1, {
          on_failure: 'replan',
          simulate: { fail_rate: 1, replan: [createSimulatedNode('n', 1)] },
        }),
        createSimulatedNode('x', 1, createDependsOn('a')),
      ],
      `x was cancelled: removed by a replan. ${FAILURE_SENTENCE}`,
      'a x',
    ],
  ])('gives the root cause of %s', async (_, nodes, sentence, chain) => {
    expect(why(await recordRun(nodes), 'x').outcome).toEqual({ sentence, chain: chain.split(' ') })
  })

  test('traces a cancelled child to the group that timed out', async () => {
    const text = await recordRun([{ id: 'g', type: 'group', timeout: '10ms', nodes: [createSimulatedNode('x', 90)] }])
    expect(why(text, 'g/x').outcome.chain).toEqual(['g', 'g/x'])
    expect(why(text, 'g').outcome.chain).toEqual(['g'])
  })

  test('names what the node was waiting for at an earlier event', async () => {
    const history = await recordHistory([
      createFailingStep('a', 10, { retry }),
      createSimulatedNode('b', 1, createDependsOn('a')),
      createSimulatedNode('x', 1, createDependsOn('b')),
    ])
    const { outcome, start } = explainNode(history, history.state.findNode('x'), history.getSeqAt(50))
    expect(outcome.sentence.message).toBe(
      'x is waiting for b. a will retry at 110 ms, after attempt 1 failed: Simulated failure.',
    )
    expect(outcome.chain.map(({ id }) => id)).toEqual(['a', 'b', 'x'])
    expect(start).toBeNull()
  })

  test('translates all of its text', async () => {
    const history = await recordHistory([
      createSimulatedNode('a', 10),
      createFailingStep('x', 10, { retry, ...createDependsOn('a') }),
    ])
    const { outcome, start } = explainNode(history, history.state.findNode('x'), Infinity)
    expect(
      [outcome, start].map(({ sentence }) => translateToChinese(sentence.messageKey, sentence.messageValues)),
    ).toEqual([
      'x 尝试 3 次后失败：Simulated failure。',
      'x 在 10 ms 时启动。它等待 a 直到 10 ms。退避额外耗时 300 ms。',
    ])
  })

  test('traces a chain of 20,000 nodes', async () => {
    const nodes = createList(20_000, (n) =>
      n ? createSimulatedNode(`n${n}`, 1, createDependsOn(`n${n - 1}`)) : createFailingStep('n0', 1),
    )
    expect(why(await recordRun(nodes), 'n19999').outcome.chain).toHaveLength(20_000)
  })
})

describe('the start explanation', () => {
  test.each([
    [
      'the last dependency',
      {},
      [
        createSimulatedNode('a', 10),
        createSimulatedNode('b', 30),
        createSimulatedNode('x', 1, createDependsOn('a', 'b')),
      ],
      'x started at 30 ms. It waited until 30 ms for b.',
      'b x',
    ],
    [
      'a race',
      {},
      [
        createSimulatedNode('a', 10, RACE_FIELDS),
        createSimulatedNode('b', 30, RACE_FIELDS),
        createSimulatedNode('x', 1, createDependsOn('b')),
      ],
      'x started at 10 ms. It waited until 10 ms for a to win its race.',
      'a x',
    ],
    [
      'a slot',
      { concurrency: 1 },
      [createSimulatedNode('a', 30), createSimulatedNode('x', 10)],
      'x started at 30 ms. It queued for 30 ms, until a freed a slot.',
      'a x',
    ],
    [
      "its tool's slot",
      { limits: { t: { concurrency: 1 } } },
      [createSimulatedNode('other', 30, { tool: 'u' }), createSimulatedNode('a', 30), createSimulatedNode('x', 10)],
      'x started at 30 ms. It queued for 30 ms, until a freed a slot.',
      'a x',
    ],
    [
      'a rate limit, although a call ends at the same timestamp',
      { limits: { t: { rate: '1/s' } } },
      [createSimulatedNode('a', 1000), createSimulatedNode('x', 10)],
      'x started at 1 s. It queued for 1 s under a rate limit.',
      'x',
    ],
    [
      'a wave',
      { schedule: 'waves' },
      [
        createSimulatedNode('a', 10),
        createSimulatedNode('slow', 50),
        createSimulatedNode('x', 1, createDependsOn('a')),
      ],
      'x started at 50 ms. It waited until 10 ms for a. It waited 40 ms for its wave, which slow delayed.',
      'slow x',
    ],
    ['a delay', {}, [createSimulatedNode('x', 1, { delay: '20ms' })], 'x started at 20 ms. Its delay took 20 ms.', 'x'],
    ['backoffs', {}, [createFailingStep('x', 10, { retry })], 'x started immediately. Backoffs added 300 ms.', 'x'],
    [
      'the node that added it',
      {},
      [createSimulatedNode('a', 1, { simulate: { latency: '10ms', add_nodes: [createSimulatedNode('x', 1)] } })],
      'x started at 10 ms. a added it at 10 ms.',
      'a x',
    ],
  ])('attributes the wait to %s', async (_, settings, nodes, sentence, chain) => {
    expect(why(await recordRun({ settings, nodes }), 'x').start).toEqual({ sentence, chain: chain.split(' ') })
  })
})
