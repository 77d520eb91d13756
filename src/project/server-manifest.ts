import type { RemoteTool } from '../tools/remote/remote-tools.ts'

/** The plan file and tools that the local server exposes to the page. */
export interface ServerManifest {
  file: string | null
  /** Whether the page may write to the file. */
  writable: boolean
  tools: RemoteTool[]
}
