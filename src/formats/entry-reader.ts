import { isError } from '../plan/problem.ts'
import { readEntries } from './read-entries.ts'
import type { ImportEntry } from './shared/import-entry.ts'
import { decodeFile, restoreBom } from './shared/file-encoding.ts'
import type { PlanReadResult } from './shared/import-entry.ts'
import { getReader, type Format } from './registry.ts'
import { writeRun } from './run-file/run-file.ts'

export interface EntryListing {
  titles: string[]
  areTraces: boolean
}

export interface EntryValidationSummary {
  /** Null if the plan cannot be parsed. */
  nodeCount: number | null
  errorCount: number
}

export interface PlanContents extends Pick<PlanReadResult, 'draft' | 'problems' | 'changes'> {
  /** The source text of a plan in the native format, retained to preserve its comments. */
  text: string | undefined
}

/** Stores a file's plans or traces. Its methods return only cloneable data, so that it can run in a Web Worker. */
export class EntryReader {
  private entries: ImportEntry[] = []
  private text: string | undefined

  async read(file: Blob, name: string, format: Exclude<Format, 'run'>): Promise<EntryListing> {
    const bytes = await file.bytes()
    const { content } = getReader(format)
    const text = decodeFile(name, bytes, content === 'trace')
    if (content === 'native-plan') this.text = restoreBom(text, bytes)
    this.entries = await readEntries(format, text)
    return { titles: this.entries.map(({ title }) => title), areTraces: this.entries[0]!.readRun !== undefined }
  }

  async validateEntry(index: number): Promise<EntryValidationSummary> {
    const { draft, graph, problems } = this.entries[index]!.readPlan()
    return { nodeCount: draft && graph.listSpecs().length, errorCount: problems.filter(isError).length }
  }

  /** Returns the entry at `index`. A trace is returned as a run file in a `Blob`. */
  async getContents(index: number): Promise<Blob | PlanContents> {
    const entry = this.entries[index]!
    if (entry.readRun) return new Blob([writeRun(entry.readRun().state)])
    const { draft, problems, changes } = entry.readPlan()
    return { draft, problems, changes, text: this.text }
  }
}
