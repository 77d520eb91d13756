import { expect, test } from 'vitest'
import { OUTCOME_REASONS } from '../../src/core/log/events.ts'
import { parsePlan } from '../../src/index.ts'
import { checkPlan } from './check-plan.ts'
import { createRng, annotateError, listSeeds } from './rng.ts'
import { generateRandomPlan } from './random-plan.ts'

const REQUIRED_FEATURES = [
  ...OUTCOME_REASONS,
  ...`done degraded failed cancelled wave delay queue approval attempt_cut_off fallback_started replanned: replan_failed:
    run_paused node_held node_acted retry added before nested_child`.split(/\s+/),
  'equal to the model',
  'equal after a crash',
  'exact after a crash',
  'equal after breakpoints',
  'forked with a reused result',
  'asked about a cut-off call',
  'failed by a random expression',
  'repeated by an answer',
  'repeated by a retry policy',
  'repeated by a choice in a fork',
]

test(
  'random plans with random failures satisfy the invariants, through pauses, stops and crashes',
  { timeout: 0 },
  async () => {
    const counts = {}
    const failures = []
    const allSeeds = listSeeds(500)
    for (const seed of allSeeds) {
      const rng = createRng(seed)
      const plan = generateRandomPlan(rng)
      const reached = new Set()
      try {
        await checkPlan(parsePlan(plan), rng, (feature) => reached.add(feature))
      } catch (error) {
        failures.push(annotateError(seed, plan, error))
        console.log(`Seed ${seed} failed.`)
      }
      for (const feature of reached) counts[feature] = (counts[feature] ?? 0) + 1
      if (seed % 20_000 === 0) console.log(`Up to seed ${seed}: ${failures.length} failed.`)
    }
    if (process.env.PROPERTY_PLANS) console.log(counts)
    if (failures.length) throw failures.toSorted((a, b) => a.message.length - b.message.length)[0]
    if (allSeeds.length < 500) return
    expect(REQUIRED_FEATURES.filter((feature) => !counts[feature])).toEqual([])
    expect(counts['equal to the model']).toBeGreaterThan(allSeeds.length * 0.8)
  },
)
