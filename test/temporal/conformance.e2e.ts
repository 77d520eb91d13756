import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { Context } from '@temporalio/activity'
import { afterAll, beforeAll, describe, test, vi } from 'vitest'
import { parse } from 'yaml'
import { summarizeRun } from '../../src/core/log/summary.ts'
import { compilePlan } from '../../src/formats/plan/plan-file.ts'
import { ToolError } from '../../src/index.ts'
import { parseDurationMs, roundMs } from '../../src/plan/values/duration.ts'
import { createRunState } from '../../src/runtime/new-run.ts'
import { Simulation } from '../../src/runtime/simulation.ts'
import { startRunWorkflow } from '../../src/node/temporal/client.ts'
import { RemoteRun } from '../../src/node/temporal/remote-run.ts'
import { connectWorker, createWorker } from '../../src/node/temporal/worker.ts'
import { simulatePlan } from '../support/plans.ts'
import { createTestCluster, WORKFLOWS_PATH } from './cluster.ts'

// Each case is simulated first. On Temporal, the tools then return the same replies in the same order. A reply waits
// for the nodes that settled before it, not for a delay, which would be unreliable on a loaded machine.

const casesDirectory = new URL('../conformance/', import.meta.url)
const cases = readdirSync(casesDirectory)
  .flatMap((file) => parse(readFileSync(new URL(file, casesDirectory), 'utf8')))
  .filter(({ problems }) => !problems)
const cluster = createTestCluster()
/** Keyed by workflow id. */
const scripts = new Map()
const toolNames = new Set()

async function recordScript(plan) {
  const replies = new Map()
  const { play } = Simulation.prototype
  const spy = vi.spyOn(Simulation.prototype, 'play').mockImplementation(function (call) {
    const played = play.call(this, call)
    const { kind, node, attempt, tool } = call
    const { after, reply } = played.at(-1)
    toolNames.add(tool)
    replies.set(`${kind} ${node.id} ${attempt}`, { reply, at: roundMs((node.since ?? node.endedAt) + after) })
    return played
  })
  const expected = await simulatePlan(plan)
  spy.mockRestore()
  return { replies, expected, state: undefined }
}

/**
 * Returns the reply for `key` once the preceding nodes have settled. A call that the simulation did not complete blocks
 * until `signal` aborts.
 */
async function waitForScriptedReply(script, key, signal) {
  const { reply, at } = script.replies.get(key) ?? {}
  const precedingNodes = Object.entries(script.expected.nodes).filter(([, { ended_ms }]) => ended_ms < at)
  while (!reply || !precedingNodes.every(([id]) => script.state?.findNode(id)?.settled))
    await sleep(10, null, { signal })
  return reply
}

async function playScriptedReply(key, { signal, addNodes }) {
  const reply = await waitForScriptedReply(
    scripts.get(Context.current().info.workflowExecution.workflowId),
    key,
    signal,
  )
  if (reply.type === 'error') throw new ToolError(reply.error, reply)
  if (reply.added) addNodes(reply.added)
  return reply.output
}

function runScriptedTool(_, context) {
  const [, node, kind = 'attempt'] = context.idempotencyKey.split(':')
  return playScriptedReply(`${kind} ${decodeURIComponent(node)} ${context.attempt}`, context)
}

/**
 * Raises each timeout in `plan` to at least 8 s, so that a reply that meets its timeout in the simulation also meets it
 * on Temporal.
 */
function extendTimeouts(plan) {
  const extendTimeout = (key, value) =>
    key.endsWith('timeout') ? `${Math.max(8000, parseDurationMs(value))}ms` : value
  return JSON.parse(JSON.stringify(plan, extendTimeout))
}

function getOutcomes({ status, output, nodes }) {
  const toOutcomeEntry = ([id, node]) => [id, { status: node.status, reason: node.reason, output: node.output }]
  return { status, output, nodes: Object.fromEntries(Object.entries(nodes).map(toOutcomeEntry)) }
}

let stopWorker
beforeAll(async () => {
  for (const { name, plan } of cases) scripts.set(name, await recordScript(plan))
  const clusterConfig = {
    connection: { address: cluster.address },
    namespace: 'default',
    taskQueue: 'cases',
    dataConverter: {},
  }
  const connection = await connectWorker(
    clusterConfig,
    ({ message }) => /^(Workflow failed|Activity not found)/.test(message) || console.warn(message),
  )
  const tools = Object.fromEntries([...toolNames].map((name) => [name, runScriptedTool]))
  const replan = ({ failed }, context) => playScriptedReply(`replan ${failed.id} 1`, context)
  const settings = { workflowsPath: WORKFLOWS_PATH, slots: 500, graceMs: 0, heartbeatTimeoutMs: 60_000 }
  const worker = await createWorker(connection, clusterConfig, { tools, replan }, settings)
  const workerPromise = worker.run()
  stopWorker = () => (worker.shutdown(), workerPromise.then(() => connection.close()))
})
afterAll(() => stopWorker?.())

describe.concurrent('the conformance cases have the same statuses and outputs as in simulation', () => {
  test.for(cases.map(({ name, plan }) => [name, plan]))('%s', async ([name, plan], { expect }) => {
    const script = scripts.get(name)
    await startRunWorkflow(
      cluster.client,
      'cases',
      name,
      createRunState(compilePlan(extendTimeouts(plan)), { seed: 1 }),
    )
    const run = new RemoteRun(cluster.client, name, () => {})
    const pendingAnswers = [...script.replies]
      .filter(([key]) => key.startsWith('approval '))
      .map(([key]) =>
        waitForScriptedReply(script, key).then(({ call, yes }) => run.sendAnswer({ node: call.node.id, yes })),
      )
    while (!(script.state = await run.syncState()).ended) await sleep(50)
    await Promise.all(pendingAnswers)
    expect(getOutcomes(summarizeRun(script.state))).toEqual(getOutcomes(script.expected))

    // The worker evicts a finished workflow from its cache, so it replays the history to answer this query.
    const { log } = await run.closing
    expect(Buffer.from(await cluster.client.workflow.getHandle(name).query('log')).toString()).toBe(log)
  })
})
