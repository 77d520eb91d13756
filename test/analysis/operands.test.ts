import { expect, test } from 'vitest'
import { evaluateAt, listOperands, listParamSources } from '../../src/analysis/explain/operands.ts'
import { createSimulatedNode } from '../support/plans.ts'
import { recordHistory } from './support.ts'

const params = { text: '{{ $.input.city }} {{ $.slow.n }}', list: [0, '{{ $.item }}'], how: '{{ $.meta.slow.status }}' }
const PLAN = {
  input: { city: 'Oslo' },
  nodes: [
    createSimulatedNode('fast', 10, { race_group: 'r' }, { n: 0, rows: [1, 5] }),
    createSimulatedNode('slow', 90, { race_group: 'r' }),
    createSimulatedNode('each', 10, { for_each: '$.r.rows', params }),
    createSimulatedNode('loop', 10, { repeat: { max: 5, until: '$.loop >= 2' } }, '{{ $.index }}'),
  ],
}

test.each([
  ['$.input.city', 0, { value: 'Oslo' }],
  ['$.r.rows[?@ > 1]', 10, { value: [5] }],
  ['$.r.n == 0 && length($.r.rows) > 1', 10, { value: true }],
  ['$.meta.slow.status', 5, { value: 'running' }],
  ['$.meta.slow.status', 10, { value: 'cancelled' }],
  ["$['each[1]']", 99, { value: 'each' }],
  ['$.fast.n', 5, { error: '"fast" has no value yet.' }],
  ['$.fats', 10, { error: expect.stringContaining('Did you mean "fast"?') }],
  ['$.fast.m', 10, { error: expect.stringContaining('has n, rows') }],
  ['$.fast.n = 1', 10, { error: expect.stringContaining('compare with ==') }],
])('evaluates %s at %d ms', async (text, ms, expected) => {
  const history = await recordHistory(PLAN)
  expect(evaluateAt(history, history.state.root, text, history.getSeqAt(ms))).toEqual(expected)
})

test('the source of a param is the input, the loop item or the race winner', async () => {
  const history = await recordHistory(PLAN)
  const sources = listParamSources(history, history.state.findNode('each[1]'), Infinity)
  expect(
    sources.map(({ at: listOperandsAt, path, from, value }) => [listOperandsAt, path, from.id ?? from, value]),
  ).toEqual([
    [['text'], '$.input.city', 'input', 'Oslo'],
    [['text'], '$.slow.n', 'fast', 0],
    [['list', 1], '$.item', 'item', 5],
    [['how'], '$.meta.slow.status', 'slow', 'cancelled'],
  ])
})

test('the operand of an until condition is the output of the latest round', async () => {
  const history = await recordHistory(PLAN)
  const loop = history.state.findNode('loop')
  const listOperandsAt = (ms) => listOperands(history, loop, loop.spec.work.until, history.getSeqAt(ms))
  expect([5, 15, 25].map(listOperandsAt)).toEqual([undefined, 0, 1].map((value) => [{ path: '$.loop', value }]))
})
