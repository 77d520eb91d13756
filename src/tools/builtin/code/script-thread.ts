import type { ScriptRequest } from './sandbox.ts'
import type { ThreadMessage } from './code.worker.ts'

export interface ScriptThread {
  postMessage(request: ScriptRequest): void
  terminate(): unknown
}

/** Starts a worker thread in Node, or a Web Worker. It never keeps the process alive. */
export function spawnThread(onMessage: (message: ThreadMessage) => void): ScriptThread {
  const reportCrash = (message: string): void => onMessage({ type: 'crashed', message })
  // Avoids an import, which a browser bundler would try to resolve.
  const nodeThreads = globalThis.process?.getBuiltinModule?.('node:worker_threads')
  if (nodeThreads) {
    // The parent's flags, such as --input-type, may be invalid for a file.
    const thread = new nodeThreads.Worker(`${import.meta.dirname}/code.worker.ts`, { execArgv: [] })
    thread.on('message', onMessage)
    thread.on('error', (error: Error) => reportCrash(error.message))
    thread.on('exit', (exitCode) => reportCrash(`it exited with code ${exitCode}`))
    thread.unref()
    return thread
  }
  // Bundlers recognize exactly this form.
  const worker = new Worker(new URL('./code.worker.ts', import.meta.url), { type: 'module' })
  worker.addEventListener('message', ({ data }) => onMessage(data))
  worker.addEventListener('error', (event) => {
    event.preventDefault()
    reportCrash(event.message || 'its file could not be loaded')
  })
  return worker
}
