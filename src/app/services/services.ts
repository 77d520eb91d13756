import type { Remote } from 'comlink'
import type { EntryReader } from '../../formats/entry-reader.ts'
import type { LayoutBlock, Point } from '../../plan/layered-layout.ts'
import type { ProjectStore } from '../../project/project-store.ts'
import type { ForecastWorker } from './workers/forecast-worker.ts'
import type { PlannerWorker } from './workers/planner-worker.ts'
import type { RunWorker } from './workers/run-worker.ts'
import type { TextWorker } from './workers/text-worker.ts'
import type { ToolsWorker } from './workers/tools-worker.ts'

export interface FileReaderHandle {
  reader: Pick<EntryReader, 'read' | 'validateEntry' | 'getContents'>
  /** Stops any work immediately and frees the file's memory. */
  close?(): void
}

/** The storage and the workers that a workspace depends on. */
export interface WorkspaceServices {
  store: ProjectStore
  layoutEngine(blocks: LayoutBlock[]): Promise<Point[]>
  runWorker: Remote<RunWorker>
  plannerWorker: Remote<PlannerWorker>
  forecastWorker: Remote<ForecastWorker>
  /** Parses and patches plan text, which would block the main thread for a large plan. */
  textWorker: Remote<TextWorker>
  /** Manages the knowledge base and connects to MCP servers. */
  toolsWorker: Remote<ToolsWorker>
  /** Creates a reader for one large file. */
  fileReaderFactory(): FileReaderHandle
}

/** The services that an entry provides. Each is created on first use. */
export type ServiceFactories = { [Name in keyof WorkspaceServices]?: () => WorkspaceServices[Name] }
