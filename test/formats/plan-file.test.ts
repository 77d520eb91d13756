import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { findPlanInReply } from '../../src/formats/shared/model-reply.ts'
import { readPlan } from '../../src/formats/plan/plan-file.ts'
import { parsePlan, writePlan } from '../../src/index.ts'

const NODES = [{ id: 'a', type: 'think', params: { prompt: 'Answer as ```js\ncode\n``` or {"a": [1' } }]
const JSON_TEXT = JSON.stringify({ nodes: NODES }, null, 2)
const YAML_TEXT = writePlan({ nodes: NODES })

test.each([
  ['JSON with a byte order mark and CRLF', `\uFEFF${JSON_TEXT.replaceAll('\n', '\r\n')}`],
  ['JSON with a comment and a trailing comma', `// mine\n${JSON_TEXT.replace(/\]\n\}$/, ',]}')}`],
  ['YAML with CRLF', YAML_TEXT.replaceAll('\n', '\r\n')],
  ['YAML with lone CRs', YAML_TEXT.replaceAll('\n', '\r')],
  ['a fenced reply', `Here it is:\n\`\`\`json\n${JSON_TEXT}\n\`\`\`\nAnything else?`],
  ['a reply in fenced YAML', `Here it is:\n\`\`\`yaml\n${YAML_TEXT}\`\`\``],
  ['a reply with a draft in its reasoning', `<think>[{"id":"draft","tool":"x"}]</think>${JSON_TEXT}`],
])('reads %s', (_, text) => {
  expect(parsePlan(text).nodes).toEqual(NODES)
})

test.each([
  ['nodes:\n- id: a\n  params: { n: 9007199254740993 }', 3, /Quote it/],
  ['{"nodes": [\n{"id": "a", "params": {"n": 9007199254740993}}]}', 2, /Quote it/],
  ['nodes:\n- id: a\n  params: { zip: 01234 }', 3, /Quote it/],
  ['nodes:\n- id: a\n  id: b', 3, /appears twice/],
  ['{"nodes": [],\n"nodes": []}', 2, /appears twice/],
  ['nodes:\n- id: a\n  params:\n    x: {{ $.b }}', 4, /must be in quotes/],
  ['{"nodes": [\n{"id": "a" "tool": "x"}]}', 2, /comma expected/],
  ['nodes: []\n---\nnodes: []', 2, /second YAML document/],
  ['Here:\n[{"id": "a", "tool": "x"}, {"id":', 2, /truncated/],
  ['name:\u00A0mine\nnodes: []', 1, /no-break/],
  ['nodes: []\nname: *mine', 2, /No anchor &mine/],
  ['', 1, /empty/],
])('rejects %j at line %i', (text, line, message) => {
  expect(readPlan(text).problems).toMatchObject([{ severity: 'error', line, message: expect.stringMatching(message) }])
})

test.each([
  ['YAML over 10 MB', `name: ${'x'.repeat(10 * 2 ** 20)}`],
  ['deep JSON', '['.repeat(100_000)],
  ['deep YAML', `nodes: ${'['.repeat(5000)}${']'.repeat(5000)}`],
])('rejects %s as too large', (_, text) => {
  expect(readPlan(text).problems).toMatchObject([{ code: 'too_large' }])
})

test('resolves an alias or merge key to the latest anchor with its name', () => {
  const { input } = parsePlan(
    'input: { a: &x {n: 1}, b: *x, c: &x {n: 2}, d: { <<: *x, m: 3 } }\nnodes: [{ id: a, tool: t }]',
  )
  expect(input).toEqual({ a: { n: 1 }, b: { n: 1 }, c: { n: 2 }, d: { n: 2, m: 3 } })
})

test('rejects exponential alias expansion', () => {
  const doublings = Array.from({ length: 40 }, (_, n) => `  a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)
  expect(readPlan(['input:', '  a0: &a0 [x]', ...doublings].join('\n')).problems[0].message).toMatch(/alias count/)
})

test('reports the line of a problem in nodes keyed by id', () => {
  for (const text of [
    'nodes:\n  a: {tool: t}\n  b: {tool: t, odd: 1}',
    '{"nodes": {\n"a": {"tool": "t"},\n"b": {"tool": "t", "odd": 1}}}',
  ])
    expect(readPlan(text).problems).toMatchObject([{ node: 'b', line: 3 }])
})

test('round-trips any JSON value through writePlan and parsePlan', async () => {
  const property = fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
    const plan = parsePlan({ input: { value }, nodes: NODES })
    expect(parsePlan(writePlan(plan))).toEqual(plan)
  })
  await fc.assert(property, { seed: 1, numRuns: 500 })
})

test.skipIf(!process.env.DAGSCOPE_CORPUS)('rejects recorded model replies that contain no plan', () => {
  const directory = join(process.env.DAGSCOPE_CORPUS, 'llm-replies')
  const names = readdirSync(directory).filter((name) => name.endsWith('.txt'))
  expect(names.length).toBeGreaterThan(0)
  for (const name of names) {
    expect(() => findPlanInReply(readFileSync(join(directory, name), 'utf8')), name).toThrow(/not a plan|truncated/)
  }
})
