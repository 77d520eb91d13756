// The entry point of a script thread, in Node and in browsers. Node runs it unbundled in the tests,
// so it and its imports use only erasable TypeScript syntax.
import { evaluateScript, preloadEngine, type ScriptRequest, type ScriptResult } from './sandbox.ts'

export type ThreadMessage =
  { type: 'ready' } | { type: 'started' } | { type: 'crashed'; message: string } | ScriptResult

const port = (globalThis.process?.getBuiltinModule?.('node:worker_threads').parentPort ?? globalThis) as MessagePort

function sendMessage(message: ThreadMessage): void {
  port.postMessage(message)
}

function reportCrash(error: Error): void {
  sendMessage({ type: 'crashed', message: error.message })
}

port.addEventListener('message', ({ data }: MessageEvent<ScriptRequest>) => {
  evaluateScript(data, () => sendMessage({ type: 'started' })).then(sendMessage, reportCrash)
})
preloadEngine().then(() => sendMessage({ type: 'ready' }), reportCrash)
