import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { createWhyReport } from '../../src/analysis/reports.ts'
import { writeOtlp } from '../../src/formats/otlp/write.ts'
import { readRun } from '../../src/formats/run-file/run-file.ts'
import { run, writeRun } from '../../src/index.ts'
import { createRng, listSeeds } from '../property/rng.ts'
import { generateRandomPlan } from '../property/random-plan.ts'
import { getDependencyIds, importTrace } from './support.ts'

const conformanceDirectory = new URL('../conformance/', import.meta.url)
const conformanceCases = readdirSync(conformanceDirectory)
  .flatMap((file) => parse(readFileSync(new URL(file, conformanceDirectory), 'utf8')))
  .filter(({ problems }) => !problems)

async function simulatePlan(plan, seed = 1) {
  const { result, log } = run(plan, { simulate: true, seed })
  await result
  return log
}

/** Returns the comparable fields of `state`, with nodes keyed by their id in the exported run. */
function summarizeRun(state, isImported) {
  const settled = new Map(state.events.filter(({ span }) => span).map(({ node, span }) => [node, span]))
  const getOriginalId = (id) => (isImported && settled.get(id)?.attributes['dagscope.node.id']) || id
  const edges = getDependencyIds(state)
  const summarizeNode = (node) => ({
    status: node.status,
    reason: node.reason,
    cause: node.cause && getOriginalId(node.cause),
    attempts: node.attempts,
    ended: node.endedAt,
    started: node.attempts > 0 ? node.startedAt : null,
    error: node.error,
    output: node.output,
    race: node.spec.raceGroup,
    container: node.scope.container && getOriginalId(node.scope.container.id),
    needs: edges[node.id].map((edge) => edge.replace(/^[^?]+/, getOriginalId)).toSorted(),
  })
  const nodes = Object.fromEntries(state.nodes.map((node) => [getOriginalId(node.id), summarizeNode(node)]))
  return { status: state.status, time: state.time, mode: state.header.mode, nodes }
}

function expectRoundTrip(log) {
  const before = readRun(writeRun(log))
  const after = importTrace(writeOtlp(before, { content: true }))
  expect(summarizeRun(after, true)).toEqual(summarizeRun(before, false))
  const { notes } = after.header.imported
  expect(notes.filter((note) => !note.startsWith('Loops whose items'))).toEqual([])
  if (notes.length === 0) expect(getDependencyIds(after)).toEqual(getDependencyIds(before))
  for (const { id } of after.nodes) expect(createWhyReport(after, id).outcome.sentence).not.toMatch(/ {2}|undefined/)
}

test.each(conformanceCases.map(({ name, plan }) => [name, plan]))('round-trips through OTLP: %s', async (_, plan) => {
  expectRoundTrip(await simulatePlan(plan))
})

test.each([...listSeeds(150)])('round-trips random plan %i through OTLP', async (seed) => {
  const plan = generateRandomPlan(createRng(seed))
  expectRoundTrip(await simulatePlan(plan, seed))
})

test('an unfinished run is imported as unfinished, with all of its nodes', async () => {
  const { header, events } = await simulatePlan([
    { id: 'a', tool: 't' },
    { id: 'b', tool: 't', depends_on: ['a'] },
    { id: 'c', tool: 't', depends_on: ['b'] },
  ])
  const state = importTrace(writeOtlp(readRun(writeRun({ header, events: events.slice(0, 3) }))))
  expect(state.ended).toBe(false)
  expect(state.nodes.map(({ id, status }) => `${id} ${status}`)).toEqual(['a done', 'b running', 'c pending'])
})
