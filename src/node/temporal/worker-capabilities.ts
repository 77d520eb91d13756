import type { ToolDefinition, Tools } from '../../runtime/tool.ts'
import type { WorkerCapabilities } from './protocol.ts'

export function describeWorkerTools(tools: ReadonlyMap<string, ToolDefinition>): WorkerCapabilities['tools'] {
  return [...tools].map(([name, { idempotent, unavailable }]) => ({
    name,
    idempotent: typeof idempotent === 'function' ? 'by params' : idempotent === true,
    unavailable,
  }))
}

/** Returns stubs of the worker's `tools`, for validation before a run. Calling a stub throws. */
export function createToolStubs({ tools }: WorkerCapabilities): Tools {
  return Object.fromEntries(tools.map(({ name, unavailable }) => [name, { unavailable, run: throwWorkerOnlyError }]))
}

function throwWorkerOnlyError(): never {
  throw new Error('This tool runs on a worker.')
}
