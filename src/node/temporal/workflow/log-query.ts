import { defineQuery, setHandler } from '@temporalio/workflow'
import { LOG_QUERY, LOG_PAGE_LENGTH } from '../protocol.ts'

/**
 * Registers the log query handler. Call it before the workflow's first `await`, where a query that arrived with the
 * first task is answered.
 */
export function registerLogQuery(getLog: () => string): void {
  setHandler(defineQuery<Uint8Array, [number?]>(LOG_QUERY), (offset = 0) => encodeLogPage(getLog(), offset))
}

/**
 * Returns the page of `log` at `offset`, without splitting a surrogate pair. Bytes bypass external storage, so a client
 * needs no store.
 */
function encodeLogPage(log: string, offset: number): Uint8Array {
  const text = log.slice(offset, offset + LOG_PAGE_LENGTH).replace(/[\uD800-\uDBFF]$/, '')
  // The encoder's array belongs to another realm, so the SDK would serialize it as JSON.
  return new Uint8Array(new TextEncoder().encode(text))
}
