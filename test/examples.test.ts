import { expect, test } from 'vitest'
import { EXAMPLES } from '../src/app/examples/examples.ts'
import { readPlan } from '../src/formats/plan/plan-file.ts'
import { run } from '../src/index.ts'

const DONE = { status: 'done' }
const getExampleText = (name) => EXAMPLES.find(({ text }) => readPlan(text).draft.name === name).text
const simulatePlan = (text, seed = 1) => run(text, { simulate: true, seed }).result

const EXPECTED_OUTCOMES = {
  'A day out': [
    'degraded',
    {
      web: { reason: 'race_lost' },
      weather: { ...DONE, attempts: 3 },
      crowds: { reason: 'fallback' },
      book: { reason: 'upstream_failed' },
      answer: DONE,
    },
  ],
  'Research, write, review, save': [
    'done',
    { save: { params: { content: 'A honeybee dances to tell the hive where food is.' } } },
  ],
  'A morning briefing': [
    'degraded',
    {
      weather: { started_ms: 0 },
      news: { started_ms: 0, attempts: 2, reason: 'fallback' },
      umbrella: DONE,
      sunscreen: { reason: 'condition' },
      briefing: { output: 'Take an umbrella. In the news: Tram 28 is back in service.' },
    },
  ],
  'A search race': ['degraded', { notes: { reason: 'not_accepted' }, web: DONE, news: { reason: 'race_lost' } }],
  'A financial report': [
    'done',
    { filings: { ended_ms: 3500 }, trend: { started_ms: 3500 }, report: { ended_ms: 8000 } },
  ],
  'Retrieval with a quality check': [
    'degraded',
    {
      quality: { output: 'weak' },
      quote: { reason: 'condition' },
      web: DONE,
      history: { status: 'failed' },
      answer: DONE,
    },
  ],
  'Refunds, with an approval': [
    'degraded',
    { 'check[2]': { status: 'failed' }, 'check[4]': DONE, refund: DONE, explain: { reason: 'condition' } },
  ],
  'Write until it is good': [
    'done',
    { 'polish[0]': { output: { score: 3 } }, 'polish[1]': { output: { score: 6 } }, polish: { output: { score: 9 } } },
  ],
  'An audit that replans': [
    'degraded',
    { advisories: DONE, parse_config: { reason: 'replanned' }, read_env: DONE, report: DONE },
  ],
  'Weekly report (broken)': [
    'failed',
    {
      totals: DONE,
      chart: { reason: 'bad_input', error: expect.stringMatching(/revenu\b[^]*revenue/) },
      report: { reason: 'upstream_failed' },
      send: { reason: 'upstream_failed' },
    },
  ],
}

test.each(EXAMPLES)('$label is valid and produces the outcome described in its header comment', async ({ text }) => {
  const { draft, problems, changes } = readPlan(text)
  expect(text).toMatch(/^# /)
  expect([...problems, ...changes]).toEqual([])
  const [status, nodes] = EXPECTED_OUTCOMES[draft.name]
  const summary = await simulatePlan(text)
  expect(summary).toMatchObject({ status, nodes })
  expect(summary.duration_ms).toBeGreaterThanOrEqual(4000)
  expect(summary.duration_ms).toBeLessThanOrEqual(9000)
})

test.each(EXAMPLES)(
  '$label lays out cards without overlap, to the right of their dependencies and within one viewport',
  ({ text }) => {
    const { nodes, layout } = readPlan(text).draft
    const cards = nodes.map(({ id }) => layout[id])
    const isLeftToRight = (from, to) => !layout[from] || layout[from].x + 216 < layout[to].x
    for (const { id, ...node } of nodes) {
      const { simulate: _simulate, accept: _accept, repeat: _repeat, ...fields } = node
      const referencedIds = [...JSON.stringify(fields).matchAll(/\$\.(?:meta\.)?(\w+)/g)].map(([, name]) => name)
      const sources = [...referencedIds, ...(node.depends_on ?? []), ...(node.soft_depends_on ?? [])]
      expect(sources.filter((from) => !isLeftToRight(from, id))).toEqual([])
    }
    for (const card of cards) {
      expect(cards.filter(({ x, y }) => Math.abs(x - card.x) < 216 && Math.abs(y - card.y) < 76)).toEqual([card])
      expect(card.x).toBeLessThanOrEqual(3 * 270)
      expect(card.y).toBeLessThanOrEqual(4 * 96)
    }
  },
)

test('the financial report finishes earlier with schedule: eager', async () => {
  const eager = getExampleText('A financial report').replace('schedule: waves', 'schedule: eager')
  expect(await simulatePlan(eager)).toMatchObject({ duration_ms: 5500, nodes: { trend: { started_ms: 800 } } })
})

test('the broken example succeeds after its misspelled reference is fixed', async () => {
  const fixedText = getExampleText('Weekly report (broken)').replace('$.totals.revenu ', '$.totals.revenue ')
  expect((await simulatePlan(fixedText)).status).toBe('done')
})
