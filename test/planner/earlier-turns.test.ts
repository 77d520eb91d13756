import { expect, test } from 'vitest'
import { convert, parsePlan, planPrompt, run, writePlan } from '../../src/index.ts'
import { createCliWorkspace } from '../support/cli.ts'
import { startMockModel } from '../support/loopback.ts'

const history = [{ prompt: 'What is in salaries.txt?', answer: 'Ada earns 9000' }]
const PRIVATE_TEXT_PATTERN = /salaries|9000/
const storedPlan = {
  input: { request: 'Hello', earlier: history },
  nodes: [
    {
      id: 'answer',
      type: 'think',
      params: { prompt: '{{ $.input.request }}', system: 'Turns: {{ $.input.earlier }}' },
    },
  ],
}

test.each(['chat', 'tool', 'retrieval', 'plan'])(
  'a %s plan contains no turns, and the returned input does',
  async (mode) => {
    const { plan, input } = await planPrompt('Search for tea', { mode, history })
    expect(writePlan(plan)).not.toMatch(PRIVATE_TEXT_PATTERN)
    expect(input).toEqual({ earlier: history })
  },
)

test('a follow-up plan runs with or without the earlier turns', async () => {
  const { url, requests } = await startMockModel('Yes')
  const { plan, input } = await planPrompt('Is that much?', { mode: 'chat', history })
  for (const options of [{ input }, {}])
    expect((await run(plan, { ...options, model: { baseUrl: url } }).result).status).toBe('done')
  expect(requests.map(({ body }) => PRIVATE_TEXT_PATTERN.test(body))).toEqual([true, false])
})

test('a stored plan is converted without its turns, and still runs', async () => {
  const { url } = await startMockModel('Hi')
  const text = await convert(storedPlan, 'plan')
  expect(parsePlan(text).input).toEqual({ request: 'Hello', earlier: [] })
  expect((await run(text, { model: { baseUrl: url } }).result).output).toBe('Hi')
})

test('a revision neither sends nor keeps the turns of a stored plan', async () => {
  const { url, requests } = await startMockModel('{"nodes":[{"id":"sum","type":"code","params":{"source":"1"}}]}')
  const { dagscope } = createCliWorkspace({ 'plan.json': storedPlan })
  const { stdout } = await dagscope(['plan', 'also add up', '--revise', 'plan.json', '--base-url', url, '--model', 'm'])
  expect(stdout).toContain('id: sum')
  expect(stdout + requests[0].body).not.toMatch(PRIVATE_TEXT_PATTERN)
})

test("a user's own field named earlier is kept", async () => {
  const input = { earlier: [{ prompt: 'a', score: 1 }] }
  expect(parsePlan(await convert({ ...storedPlan, input }, 'plan')).input).toEqual(input)
})
