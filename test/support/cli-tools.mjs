import { appendFileSync, existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'

function recordCall({ name }) {
  appendFileSync('calls.log', `${name}\n`)
  return name
}

export default {
  effect: recordCall,
  echo: (params) => params,
  text: ({ length }) => 'x'.repeat(length),
  /** Blocks until a file named "go" exists. */
  async hang(params, { signal }) {
    recordCall(params)
    while (!existsSync('go')) await sleep(10, null, { signal })
    return params.name
  },
  throws({ value }) {
    throw value
  },
  map: () => ({ deep: new Map() }),
  noisy() {
    console.log('logged')
    process.stdout.write('written\n')
    return 1
  },
  stray() {
    void Promise.reject(new Error('left unhandled'))
    return sleep(10_000)
  },
}
