import { setTimeout as sleep } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { replay } from '../../src/index.ts'
import { createCliWorkspace } from '../support/cli.ts'
import { startMockServer, sendJson } from '../support/loopback.ts'

const KILL_COUNT = 200
/** Each restart compiles the plan, whose size is proportional to this count. */
const KILLS_PER_RUN = 20
const PARALLEL_RUN_COUNT = 2

/** Tools that report each call to the test server. `fetch`, or an `import` of node:http, would load undici at each start. */
const TOOLS_SOURCE = `const { get } = process.getBuiltinModule('node:http')
const run = ({ id, from }) => new Promise((resolve, reject) =>
  get(process.env.COUNTER + '/' + id, (reply) => reply.resume().on('end', () => resolve((from * 31 + id.length) % 9973))).on('error', reject))
export default { write: run, read: { run, idempotent: true } }`

/** Creates two chains of `length` nodes that alternate reads and side effects. Every fifth node has a `for_each`. */
function createPlan(length) {
  const nodes = []
  for (const chain of ['a', 'b'])
    for (let index = 0; index < length; index++) {
      const id = `${chain}${index}`
      const hasForEach = index % 5 === 3
      const from = index === 0 ? 1 : `{{ $.${chain}${index - 1}${index % 5 === 4 ? '[1]' : ''} }}`
      const params = { id: hasForEach ? `${id}[{{ $.index }}]` : id, from }
      nodes.push({ id, tool: index % 2 ? 'write' : 'read', params, ...(hasForEach && { for_each: [0, 1] }) })
    }
  return { nodes }
}

const listOutputs = ({ nodes }) =>
  Object.entries(nodes)
    .map(([id, { status, output }]) => `${id} ${status} ${output}`)
    .toSorted()

const createWorkspace = () => createCliWorkspace({ plan: createPlan(KILLS_PER_RUN * 5), 'tools.mjs': TOOLS_SOURCE })

async function runUninterrupted() {
  const counter = await startMockServer((response) => sendJson(response, 200, {}))
  return (await createWorkspace().json(['run', 'plan', '--tools', 'tools.mjs'], { env: { COUNTER: counter.url } }))
    .value
}

async function killAndResume(killPoints) {
  const { start, read } = createWorkspace()
  let onCall = () => {}
  const counter = await startMockServer((response) => {
    onCall()
    sendJson(response, 200, {})
  })
  const options = { env: { COUNTER: counter.url } }

  const violations = []
  let args = ['run', 'plan', '--out', 'run']
  let saved = { nodes: {} }
  const calledIds = new Set()
  const isWrite = (id) => Number(/\d+/.exec(id)[0]) % 2 === 1
  for (const [iteration, killPoint] of [...killPoints, null].entries()) {
    const { child, ended } = start([...args, '--tools', 'tools.mjs'], options)
    let callCount = 0
    onCall = () => {
      if (++callCount === killPoint?.call)
        void (killPoint.ms ? sleep(killPoint.ms) : Promise.resolve()).then(() => child.kill('SIGKILL'))
      // On a slow machine the run could finish before the delayed kill, so kill it after three more calls.
      if (killPoint && callCount === killPoint.call + 3) child.kill('SIGKILL')
    }
    const { code, stderr } = await ended
    expect({ round: iteration, code, stderr: code ? stderr : '' }).toEqual({
      round: iteration,
      code: killPoint ? null : 0,
      stderr: '',
    })
    // One more round trip ensures that every request from the killed process has been recorded.
    onCall = () => {}
    await fetch(`${counter.url}/`)
    for (const id of counter.requests
      .splice(0)
      .map(({ url }) => decodeURIComponent(url.slice(1)))
      .filter(Boolean)) {
      if (saved.nodes[id]?.status === 'done') violations.push(`${id} ran again after it had finished`)
      if (isWrite(id) && calledIds.has(id) && !args.includes(id)) violations.push(`${id} was repeated unasked`)
      calledIds.add(id)
    }
    saved = replay(read('run'))
    const inFlight = Object.entries(saved.nodes).filter(([, node]) => node.status === 'running' && node.attempts > 0)
    const interruptedIds = inFlight
      .filter(([id]) => getLastEventType(read('run'), id) !== 'node_waiting')
      .map(([id]) => id)
    // Every other iteration leaves one chain's question unanswered, to detect a retry without confirmation.
    const unansweredChain = iteration % 2 && iteration < killPoints.length - 1 ? 'a' : undefined
    args = [
      'resume',
      'run',
      ...interruptedIds.filter((id) => id[0] !== unansweredChain).flatMap((id) => ['--retry', id]),
    ]
  }
  return { violations, saved }
}

function getLastEventType(runFile, id) {
  const lines = runFile.split('\n').slice(1, -1)
  return JSON.parse(lines.findLast((line) => line.includes(`"node":"${id}"`))).type
}

test(
  `after ${KILL_COUNT} kills, runs repeat no side effect without --retry and match uninterrupted runs`,
  { timeout: 300_000 },
  async () => {
    const killPoint = fc.record({ call: fc.integer({ min: 1, max: 3 }), ms: fc.integer({ min: 0, max: 4 }) })
    const killPoints = await fc.sample(killPoint, { numRuns: KILL_COUNT, seed: 3, unbiased: true })
    const baseline = await runUninterrupted()
    expect(baseline.status).toBe('done')
    async function checkRemainingRuns() {
      while (killPoints.length) {
        const { violations, saved } = await killAndResume(killPoints.splice(0, KILLS_PER_RUN))
        expect(violations).toEqual([])
        expect(listOutputs(saved)).toEqual(listOutputs(baseline))
      }
    }
    await Promise.all(Array.from({ length: PARALLEL_RUN_COUNT }, checkRemainingRuns))
  },
)
