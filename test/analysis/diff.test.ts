import { expect, test } from 'vitest'
import { diff } from '../../src/index.ts'
import { createSimulatedNode } from '../support/plans.ts'
import { createDependsOn, createFailingStep, recordRun } from './support.ts'

const diffPlans = async (a, b) => diff(await recordRun(a), await recordRun(b))
const getChangesById = ({ nodes }) => Object.fromEntries(nodes.map(({ id, changed }) => [id, changed]))
const reader = createSimulatedNode('reader', 0, { params: { value: '{{ $.root }}' } })

test('reports the root cause as the first difference, regardless of node order in the plan', async () => {
  const report = await diffPlans(
    [reader, createSimulatedNode('root', 5, {}, [1])],
    [reader, createSimulatedNode('root', 5, {}, { 0: 1 })],
  )
  expect(report.first).toBe('root')
  expect(getChangesById(report)).toEqual({ reader: ['params'], root: ['definition', 'output'] })
})

test('orders a failure before the skip that it causes at the same timestamp', async () => {
  const report = await diffPlans([reader, createSimulatedNode('root', 5)], [reader, createFailingStep('root', 50)])
  expect(report.first).toBe('root')
  expect(getChangesById(report).reader).toEqual(['status', 'output', 'attempts'])
})

test('does not report a timing-only change as the first difference', async () => {
  const report = await diffPlans([reader, createSimulatedNode('root', 5)], [reader, createSimulatedNode('root', 50)])
  expect(report).toMatchObject({ first: null, nodes: [{ id: 'root', changed: ['definition'], delta_ms: 45 }] })
})

test('orders a new node by its start time', async () => {
  const extra = createSimulatedNode('extra', 1, createDependsOn('root'))
  expect((await diffPlans([createSimulatedNode('root', 5)], [extra, createSimulatedNode('root', 5)])).first).toBe(
    'extra',
  )
  expect((await diffPlans([createSimulatedNode('root', 5)], [extra, createFailingStep('root', 5)])).first).toBe('root')
})

test('reports a changed input at the loop item that reads it', async () => {
  const createPlan = (items) => ({
    input: { items },
    nodes: [createSimulatedNode('e', 5, { for_each: '$.input.items', params: { n: '{{ $.item }}' } })],
  })
  expect(await diffPlans(createPlan([1, 2]), createPlan([1, 3]))).toMatchObject({ first: 'e[1]', input_changed: true })
})

test('attributes an edit inside a group to the child node', async () => {
  const createPlan = (name) => [{ id: 'g', type: 'group', nodes: [createSimulatedNode('a', 1, { name })] }]
  expect(getChangesById(await diffPlans(createPlan('one'), createPlan('two')))).toEqual({ 'g/a': ['definition'] })
})
