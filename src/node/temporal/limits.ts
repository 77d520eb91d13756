import type { RunState } from '../../core/log/run-state.ts'
import { formatMegabytes } from '../../plan/values/limits.ts'
import { PlanError, createProblem, ROOT_LOCATION } from '../../plan/problem.ts'
import { createVerbatimMessage } from '../../plan/messages/common-messages.ts'

/** Temporal's 2 MiB limit, minus the payload envelope. */
const MAX_PAYLOAD_BYTES = 2_000_000
/** The workflow keeps several copies of a payload in memory, each as one string. */
const MAX_STORED_PAYLOAD_BYTES = 256 * 2 ** 20
/** Larger payloads go to external storage, if it is configured. */
export const MAX_INLINE_PAYLOAD_BYTES: number = 64 * 1024
/** A larger run would fill a workflow history, with a log too large to pass to continue-as-new. */
const MAX_NODES_WITHOUT_STORE = 5000

const STORE_HINT = 'Pass the same --store to every worker.'

export function getJsonByteLength(value: unknown): number {
  return new TextEncoder().encode(JSON.stringify(value)).length
}

/** Returns an error message about `subject` if `value` exceeds the payload limit, and otherwise undefined. */
export function getPayloadSizeError(subject: string, value: unknown, hasStore: boolean): string | undefined {
  const [size, maxBytes] = [getJsonByteLength(value), hasStore ? MAX_STORED_PAYLOAD_BYTES : MAX_PAYLOAD_BYTES]
  if (size <= maxBytes) return undefined
  const sizeMessage = `${subject} is ${(size / 2 ** 20).toFixed(1)} MB, and the payload limit on Temporal is ${formatMegabytes(maxBytes)}`
  return hasStore ? `${sizeMessage}.` : `${sizeMessage} without a store. ${STORE_HINT}`
}

/** Throws a `PlanError` if `hasStore` is false and the run has more than `MAX_NODES_WITHOUT_STORE` nodes. */
export function assertNodeCountWithinLimit({ nodes }: RunState, hasStore: boolean): void {
  if (hasStore || nodes.length <= MAX_NODES_WITHOUT_STORE) return
  const message = `On Temporal, a plan of more than ${MAX_NODES_WITHOUT_STORE.toLocaleString('en')} nodes needs a store. ${STORE_HINT}`
  throw new PlanError([createProblem('too_large', createVerbatimMessage(message), ROOT_LOCATION)])
}

/**
 * Returns a workflow task timeout that lets a new worker compile the plan and replay the history. The server's maximum
 * is two minutes.
 */
export function taskTimeoutMs(nodes: number, logLength = 0): number {
  return Math.min(120_000, Math.ceil(15_000 + 4 * nodes + logLength / 2000))
}
