import type { RunHeader, RunMode, RunStatus } from '../core/log/events.ts'
import type { Breakpoint } from '../core/scheduler/breakpoints.ts'
import type { Point } from '../plan/layered-layout.ts'
import type { Json, JsonObject } from '../plan/values/json.ts'

/** The file on disk that a stored plan is a copy of. */
export interface StoredFile {
  name: string
  path: string
  /** The ETag of the file version that the plan is based on. */
  etag: string
  /** Whether the plan has edits that are not in that version. */
  isUnsaved: boolean
}

export interface StoredPlan {
  id: string
  draft: JsonObject
  /** The plan's source text, including comments. `textIs` tells whether it is in sync with `draft`. */
  text: string
  textIs: 'current' | 'behind' | 'broken'
  autoLayout?: Readonly<Record<string, Point>> | undefined
  fileStem?: string | undefined
  /** Incremented on each save, so that a tab can detect a save by another tab. */
  revision: number
  updated: number
  file?: StoredFile
}

export interface StoredRun {
  id: string
  planId: string | null
  name: string
  started: string
  mode: RunMode
  status: RunStatus
  duration: number
  /** The id of the run that this run was forked from. */
  parent: string | null
  imported?: boolean
  /** For a run ingested through the local server: its revision and the number of lines stored. */
  sent?: { revision: string; lines: number }
}

export interface StoredDebugSettings {
  planId: string
  breakpoints: Breakpoint[]
  pins: Record<string, Json>
  /** When the user last removed each node's pin, in ISO 8601. A run that started earlier loses that pin too. */
  unpinnedAt?: Record<string, string>
  inputs: Json[]
  /** The conversation turns that precede the plan's prompt. Its runs get them as `input.earlier`. */
  earlierTurns?: Json | undefined
}

export function toStoredRun(
  { id, plan, started, mode, fork, imported }: RunHeader,
  planId: string | null,
  status: RunStatus,
  duration: number,
): StoredRun {
  const parent = fork?.parent ?? null
  return { id, planId, name: plan.name ?? '', started, mode, status, duration, parent, imported: !!imported }
}
