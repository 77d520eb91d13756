import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Client, Connection } from '@temporalio/client'
import { afterAll, beforeAll, vi } from 'vitest'
import { findServer } from '../../scripts/temporal-install.js'
import { CLI_PATH } from '../support/cli.ts'
import { findFreePort } from '../support/free-port.ts'

export const TOOL_FLAGS = ['--tools', fileURLToPath(new URL('tools.mjs', import.meta.url))]
export const WORKFLOWS_PATH = fileURLToPath(new URL('../../dist/temporal/workflow.js', import.meta.url))
const STARTUP_WAIT_OPTIONS = { timeout: 90_000, interval: 100 }

/**
 * Starts a Temporal server on loopback for one test file, with a working directory for its workers. `config` is the
 * server's dynamic configuration.
 */
export function createTestCluster({ durable = false, config = {} } = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'dagscope-temporal-'))
  const resolvePath = (name) => join(directory, name)
  const children = []
  let server

  function spawnProcess(program, args, env = {}) {
    const child = spawn(program, args, { cwd: directory, env: { PATH: process.env.PATH, HOME: directory, ...env } })
    const processHandle = { pid: child.pid, output: '', ended: once(child, 'close').then(([code]) => code) }
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (processHandle.output += text))
    children.push(processHandle)
    return Object.assign(processHandle, { kill: (signal = 'SIGKILL') => (child.kill(signal), processHandle.ended) })
  }

  async function startServer() {
    server = spawnProcess(findServer(), [
      ...`server start-dev --headless --ip 127.0.0.1 --port ${cluster.address.split(':')[1]}`.split(' '),
      ...(durable ? ['--db-filename', resolvePath('server.db')] : []),
      ...Object.entries(config).flatMap(([key, value]) => ['--dynamic-config-value', `${key}=${value}`]),
    ])
    await waitForOutput(server, /Server: /)
  }

  const cluster = {
    address: '',
    client: undefined,
    store: resolvePath('store'),
    /** Returns the CLI flags for this server and the task queue `queue`. */
    getFlags: (queue) => ['--temporal', cluster.address, ...(queue ? ['--task-queue', queue] : [])],
    async startWorker(queue, flags = [], env = {}) {
      const worker = spawnProcess(
        process.execPath,
        [CLI_PATH, 'worker', ...cluster.getFlags(queue), ...TOOL_FLAGS, ...flags],
        env,
      )
      await waitForOutput(worker, /Serving/)
      return worker
    },
    async restartServer() {
      await server.kill()
      await startServer()
    },
    /** Unblocks the `pay` and `read` calls that wait for `fileName` to exist. */
    releaseCalls: (fileName) => writeFileSync(resolvePath(fileName), ''),
    /** Returns the recorded `pay` and `read` calls whose `name` param matches. */
    listCalls: (name) =>
      (existsSync(resolvePath('gated.log'))
        ? readFileSync(resolvePath('gated.log'), 'utf8').split('\n').slice(0, -1)
        : []
      )
        .map((line) => JSON.parse(line))
        .filter((call) => call.name === name),
    fetchHistory: async (id, runId) => (await cluster.client.workflow.getHandle(id, runId).fetchHistory()).events,
    /** Returns the number of executions in the continue-as-new chain of the workflow `id`. */
    async countExecutions(id) {
      for (let count = 1, runId; ; count++) {
        const { history } = await cluster.client.workflowService.getWorkflowExecutionHistory({
          namespace: 'default',
          execution: { workflowId: id, runId },
          maximumPageSize: 1,
        })
        runId = history.events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId
        if (!runId) return count
      }
    },
  }

  beforeAll(async () => {
    mkdirSync(cluster.store)
    cluster.address = `127.0.0.1:${await findFreePort()}`
    await startServer()
    cluster.client = new Client({ connection: await Connection.connect({ address: cluster.address }) })
  })
  afterAll(async () => {
    await cluster.client?.connection.close()
    await Promise.all(children.map(({ kill }) => kill()))
    rmSync(directory, { recursive: true, force: true })
  })
  return cluster
}

function waitForOutput(child, pattern) {
  return vi.waitFor(() => {
    if (!pattern.test(child.output)) throw new Error(`Never printed ${pattern}: ${child.output}`)
  }, STARTUP_WAIT_OPTIONS)
}

/** Returns a run summary without its durations and timestamps. */
export function omitTimestamps({ duration_ms: _duration, nodes, ...run }) {
  const omitNodeTimestamps = ([id, { started_ms: _started, ended_ms: _ended, ...node }]) => [id, node]
  return { ...run, nodes: Object.fromEntries(Object.entries(nodes).map(omitNodeTimestamps)) }
}
