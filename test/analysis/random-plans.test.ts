import { expect, test } from 'vitest'
import { findCriticalPath } from '../../src/analysis/causality/critical-path.ts'
import { explainNode } from '../../src/analysis/explain/explain-node.ts'
import { RunHistory } from '../../src/core/log/history.ts'
import { readRun } from '../../src/formats/run-file/run-file.ts'
import { createRng, listSeeds } from '../property/rng.ts'
import { generateRandomPlan } from '../property/random-plan.ts'
import { recordRun } from './support.ts'

function getExplanations(history, id, seq) {
  const { outcome, start } = explainNode(history, history.state.findNode(id), seq)
  return [outcome, start].map((part) => part && [part.sentence.message, part.chain.map((node) => node.id)])
}

test(
  'the explanation at an earlier event equals that from the log truncated at that event',
  { timeout: 0 },
  async () => {
    for (const seed of listSeeds(600)) {
      const rng = createRng(seed)
      const text = await recordRun(generateRandomPlan(rng))
      const fullHistory = new RunHistory(readRun(text))
      const { seq } = rng.pick(fullHistory.state.events)
      const truncatedHistory = new RunHistory(readRun(`${text.split('\n', seq + 1).join('\n')}\n`))
      for (const { id } of truncatedHistory.state.nodes) {
        expect(getExplanations(fullHistory, id, seq), `seed ${seed}`).toEqual(
          getExplanations(truncatedHistory, id, seq),
        )
        expect(getExplanations(fullHistory, id, Infinity)[0][1].at(-1), `seed ${seed}`).toBe(id)
      }
    }
  },
)

test('the critical path covers the whole run without gaps', { timeout: 0 }, async () => {
  for (const seed of listSeeds(300)) {
    const state = readRun(await recordRun(generateRandomPlan(createRng(seed))))
    const history = new RunHistory(state)
    const spans = findCriticalPath(state).map((node) => history.listNodeEvents(node, Infinity))
    let coveredUntil = 0
    for (const events of spans.sort((a, b) => a[0].t - b[0].t))
      if (events[0].t <= coveredUntil) coveredUntil = Math.max(coveredUntil, events.at(-1).t)
    expect(coveredUntil, `seed ${seed}`).toBe(state.time)
  }
})
