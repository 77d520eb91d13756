import type { RunState } from '../../../core/log/run-state.ts'
import { RunReader } from '../../../formats/run-file/run-file.ts'
import type { ProjectStore } from '../../../project/project-store.ts'

export async function loadRunState(store: ProjectStore, runId: string): Promise<RunState> {
  const chunks = await store.readRunLines(runId)
  if (chunks.length === 0)
    throw new Error("This run is not in the browser's storage. Save it as a file, free some space, and open it again.")
  const reader = new RunReader()
  for (const chunk of chunks) reader.push(chunk)
  return reader.finish()
}
