import { appendFileSync, existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import tools from '../support/cli-tools.mjs'

/** Logs the call and the worker's pid, and blocks until the file `until` exists. */
async function runBlockingCall({ name, until }, { signal, attempt, idempotencyKey }) {
  appendFileSync('gated.log', `${JSON.stringify({ name, attempt, idempotencyKey, pid: process.pid })}\n`)
  while (!existsSync(until)) await sleep(20, null, { signal })
  return name
}

export default {
  ...tools,
  pay: runBlockingCall,
  read: { idempotent: true, run: runBlockingCall },
  flaky: {
    idempotent: ({ safe }) => safe,
    run(_, { attempt }) {
      if (attempt < 2) throw new Error('not yet')
      return attempt
    },
  },
  length: ({ text }) => text.length,
  context(_, { upstream, unreferenced, stream, report, addNodes }) {
    stream('one, ')
    stream('two')
    report({ model: 'm', tokens: { input: 3, output: 4 } })
    addNodes([{ id: 'added', tool: 'echo', params: { from: '{{ $.context.unreferenced }}' } }])
    return { upstream, unreferenced }
  },
}
