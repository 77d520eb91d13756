import { expect, test } from 'vitest'
import { forecast, run } from '../../src/index.ts'
import { TOOLS_ARGS, createCliWorkspace } from '../support/cli.ts'

const PLAN = {
  input: { ticket: 'sample', customer_id: 1, tag: 'a' },
  nodes: [{ id: 'reply', tool: 'effect', params: { name: '{{ $.input.ticket }}', by: '{{ $.input.customer_id }}' } }],
}

test.each([
  ['tiket', 'ticket'],
  ['tikcet', 'ticket'],
  ['Ticket', 'ticket'],
  ['tickets', 'ticket'],
  ['customerId', 'customer_id'],
  ['costumer_id', 'customer_id'],
])('the input field %s is rejected as a misspelling of %s', async (field, expected) => {
  const options = { simulate: true, input: { [field]: 'real' } }
  expect(() => run(PLAN, options)).toThrow(`Did you mean "${expected}"?`)
  await expect(forecast(PLAN, options)).rejects.toThrow(`no input field "${field}"`)
})

test.each([
  ['resembles no declared field', PLAN, { trace: 1 }],
  ['accompanies the field that it resembles', PLAN, { ticket: 'real', tickets: 2 }],
  ['is read', { ...PLAN, output: '{{ $.input.tickets }}' }, { tickets: 2 }],
  ['is passed on with the whole input', { ...PLAN, output: '{{ $.input }}' }, { tags: [] }],
])('an extra input field that %s is accepted', async (_, plan, input) => {
  expect((await run(plan, { simulate: true, input }).result).status).toBe('done')
})

test('the CLI makes no call if --input has a misspelled field', async () => {
  const { dagscope, calls } = createCliWorkspace({ plan: PLAN })
  const { code, stderr } = await dagscope(['run', 'plan', ...TOOLS_ARGS, '--input', '{"tiket":"real"}'])
  expect([code, calls()]).toEqual([2, []])
  expect(stderr).toContain('Did you mean "ticket"?')
})
