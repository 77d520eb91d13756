import { useState } from 'react'
import type { ItemResult } from '../../services/workers/tools-worker.ts'

interface BatchTask {
  busy: boolean
  /** The errors of the last task, one per line. */
  errorText: string
  /** Runs `task` and returns the values of its successful results. */
  runTask<Value>(task: () => Promise<ItemResult<Value>[]>): Promise<Value[]>
}

/** Tracks a task on several files or servers, each of which can fail independently. */
export function useBatchTask(): BatchTask {
  const [{ busy, faults: errorText }, setState] = useState({ busy: false, faults: '' })
  async function runTask<Value>(task: () => Promise<ItemResult<Value>[]>): Promise<Value[]> {
    setState({ busy: true, faults: '' })
    const results = await task().catch((error: Error): ItemResult<Value>[] => [{ error: error.message }])
    setState({
      busy: false,
      faults: results.flatMap((result) => ('error' in result ? result.error : [])).join('\n'),
    })
    return results.flatMap((result) => ('value' in result ? [result.value] : []))
  }
  return { busy, errorText, runTask }
}
