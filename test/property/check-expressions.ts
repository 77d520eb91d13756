// A random plan with arbitrary expressions and values in it. The model cannot predict it, so only invariants apply.
import { readPlan } from '../../src/formats/plan/plan-file.ts'
import { fork, parsePlan, run, writeRun } from '../../src/index.ts'
import { checkEffects } from './check-effects.ts'
import { runWithCommand, truncateLog, runWithBreakpoints, resumeLog, resumeInRealMode } from './disruptions.ts'
import { createDeepValue, generateCondition, generateTemplate, generateValue } from './random-expression.ts'
import { readRunCached } from './read-run.ts'

const generateOutput = (rng) => (rng.chance(0.2) ? createDeepValue(rng.pick([60, 150])) : generateValue(rng))
const generateInput = (plan, rng) => ({ ...plan.input, rows: generateOutput(rng), id: generateValue(rng) })

/** Each expression reads only the input and the node's own dependencies, so the graph stays as it is. */
function addExpressions(node, rng) {
  const names = ['input', ...node.depends_on]
  const changes = {}
  if (rng.chance(0.2)) changes.condition = generateCondition(rng, names)
  if (node.nodes) changes.nodes = node.nodes.map((child) => addExpressions(child, rng))
  if (node.repeat) changes.repeat = { ...node.repeat, until: generateCondition(rng, [...names, node.id]) }
  if (node.for_each && rng.chance(0.5)) changes.for_each = [generateTemplate(rng, names)]
  if (node.fallback?.tool) changes.fallback = { ...node.fallback, params: { read: generateTemplate(rng, names) } }
  else if (node.fallback) changes.fallback = { value: generateTemplate(rng, names) }
  if (node.tool) {
    changes.simulate = {
      ...node.simulate,
      output: rng.chance(0.2) ? generateTemplate(rng, names) : generateOutput(rng),
    }
    if (rng.chance(0.5)) changes.params = { read: generateTemplate(rng, names) }
    if (rng.chance(0.3)) changes.accept = generateCondition(rng, [...names, node.id])
  }
  return { ...node, ...changes }
}

async function finishRun({ result, log }) {
  await result
  return writeRun(log)
}

/**
 * Asserts that no expression makes `result` reject, under failures, stops, crashes and forks. `checkLog` asserts the
 * other invariants.
 */
export async function checkExpressions(basePlan, rng, checkLog, recordFeature) {
  const nodes = basePlan.nodes.map((node) => addExpressions(node, rng))
  const output = generateTemplate(rng, ['input', nodes[0].id])
  const draft = { ...basePlan, input: generateInput(basePlan, rng), nodes, output }
  // A path that does not match a known output schema, such as an approval's, is rejected before the run starts.
  if (readPlan(draft).problems.some(({ message }) => message.includes('can never be read'))) return
  const plan = parsePlan(draft)
  const text = await finishRun(run(plan, { simulate: true }))
  const { events, nodes: runNodes } = readRunCached(text)
  const ids = runNodes.map(({ id }) => id)
  if (runNodes.some(({ reason }) => reason === 'bad_input')) recordFeature('failed by a random expression')

  checkLog(text)
  checkLog(await resumeLog(await runWithCommand(plan, rng, events.length, rng.pick(['interrupt', 'stop']))))
  checkLog(await resumeLog(truncateLog(text, rng)))
  checkLog((await resumeInRealMode(truncateLog(text, rng), rng.chance(0.5))).text)
  checkLog(await resumeLog(truncateLog(await runWithBreakpoints(plan, rng, ids, true), rng)))
  checkLog(await finishRun(fork(text, { from: rng.pick(ids) })))
  checkLog(await finishRun(fork(text, { plan: { ...plan, input: generateInput(basePlan, rng) } })))
  await checkEffects(plan, rng, recordFeature)
}
