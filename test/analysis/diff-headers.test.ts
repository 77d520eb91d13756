import { expect, test } from 'vitest'
import { diff, run, writeRun } from '../../src/index.ts'
import { startMockServer, sendJson } from '../support/loopback.ts'

const tools = { echo: (params) => params }
const createEchoNode = (id, value, fields = {}) => ({ id, tool: 'echo', params: { value }, ...fields })

/** Runs a plan of the `http` nodes `a` and `b` plus `nodes` twice, and returns the ids of the nodes that differ. */
async function listChangedIds(nodes, getBody = () => ({ n: 1 })) {
  const { url } = await startMockServer((response, { index }) =>
    sendJson(response, 200, getBody(index), {
      date: new Date(index * 1000).toUTCString(),
      etag: `"${index}"`,
      stable: 'yes',
    }),
  )
  const fetches = ['a', 'b'].map((id) => ({ id, tool: 'http', params: { url } }))
  const runPlan = async () => {
    const { result, log } = run([...fetches, ...nodes], { tools, allowHosts: ['127.0.0.1'] })
    expect((await result).status).toBe('done')
    return writeRun(log)
  }
  const report = diff(await runPlan(), await runPlan())
  return report.nodes.filter(({ changed }) => changed.length).map(({ id }) => id)
}

test.each([
  ['reads only the body', [createEchoNode('c', '{{ $.a.body }}')]],
  ['reads a header that is the same', [createEchoNode('c', '{{ $.a.headers.stable }}')]],
  ['passes the whole response on', [createEchoNode('c', '{{ $.a }}'), createEchoNode('d', ['{{ $.c }}'])]],
  ['inserts the whole response into text', [createEchoNode('c', 'Summarize {{ $.a }} and {{ $.b }}.')]],
  ['aggregates the responses', [{ id: 'c', type: 'aggregate', depends_on: ['a', 'b'] }]],
  ['loops over the responses', [createEchoNode('c', '{{ $.item }}', { for_each: ['{{ $.a }}', '{{ $.b }}'] })]],
])('no node differs if the plan %s', async (_, nodes) => expect(await listChangedIds(nodes)).toEqual([]))

test.each([
  ['by name', [createEchoNode('c', '{{ $.a.headers.etag }}')], ['a', 'c']],
  ['as a whole', [createEchoNode('c', '{{ $.b.headers }}')], ['b', 'c']],
  ['in a condition', [createEchoNode('c', 1, { condition: '$.a.headers.etag' })], ['a']],
  [
    'from a copy',
    [createEchoNode('c', '{{ $.a }}'), createEchoNode('d', '{{ $.c.value.headers.etag }}')],
    ['a', 'c', 'd'],
  ],
  [
    "from a loop's item",
    [createEchoNode('c', '{{ $.item.headers.etag }}', { for_each: ['{{ $.b }}'] })],
    ['b', 'c', 'c[0]'],
  ],
])('reports a changed header that is read %s', async (_, nodes, expected) =>
  expect(await listChangedIds(nodes)).toEqual(expected),
)

test('reports a changed body field named headers', async () => {
  expect(
    await listChangedIds([createEchoNode('c', 'See {{ $.a }}')], (index) => ({ headers: { index: `${index}` } })),
  ).toEqual(['a', 'b', 'c'])
})
