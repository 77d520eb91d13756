import { createCallParams } from '../../../core/scheduler/next-call.ts'
import type { RunNode } from '../../../core/log/run-node.ts'
import type { Json } from '../../../plan/values/json.ts'

/**
 * Returns the resolved params of the next call of `node`, its source params if resolution fails, or undefined if it is
 * not a call node.
 */
export function getNextCallParams(node: RunNode): Json | undefined {
  if (node.spec.work.kind !== 'call') return undefined
  try {
    return createCallParams(node)
  } catch {
    return node.spec.source.params ?? {}
  }
}
