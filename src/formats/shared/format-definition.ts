import type { RunState } from '../../core/log/run-state.ts'
import type { Importer, PlanReadResult } from './import-entry.ts'

/**
 * One file format. The command line loads every definition at startup, so a definition imports its reader and writer
 * with `import()`.
 */
export interface FormatDefinition {
  /** The result of `recognise`, and the argument of `convert --to`. */
  name: string
  /** The display name. */
  label: string
  reader?: FormatReader
  writer?: FormatWriter
}

export interface FormatReader {
  /**
   * What a file contains. A `native-plan` keeps its source text and comments, whereas a `plan` is translated. A `run`
   * is streamed, and a `trace` is translated to a run.
   */
  content: 'native-plan' | 'plan' | 'run' | 'trace'
  /** Absent for the native plan formats, which `recognise` falls back to. */
  detection?: FormatDetection
  loadImporter(): Promise<Importer>
}

/**
 * The tests that `recognise` applies to the start of a file, in the order of these fields. If several formats pass the
 * same test, the first in the registry is selected.
 */
export interface FormatDetection {
  /** Whether `head` declares the format explicitly. */
  hasSignature?(head: string): boolean
  /** Alternative sets of keys. The first JSON object must have every key of one set. A nested key is `outer.inner`. */
  jsonKeys?: readonly (readonly string[])[]
  /** Whether `head`, which is neither JSON nor a native plan, has the format's syntax. */
  matchesText?(head: string): boolean
  /** Whether `jsonKeys` also apply to JSON inside a model's reply. */
  occursInReplies?: boolean
}

export interface WriteOptions {
  /** Whether a format with optional content, such as OTLP, includes inputs, outputs and prompts. */
  content?: boolean | undefined
}

interface WriterMetadata {
  /** The file extension, without a leading dot. */
  extension: string
  /** Whether the output has params and outputs. If it does, a plan that contains an API key is rejected. */
  includesContent: 'always' | 'never' | 'optional'
}

/** Writes a plan. If the source is a run, `run` is its state. */
interface PlanWriter extends WriterMetadata {
  source: 'plan'
  write(plan: PlanReadResult, run: RunState | undefined, options: WriteOptions): Promise<string[]>
}

interface RunWriter extends WriterMetadata {
  source: 'run'
  write(run: RunState, options: WriteOptions): Promise<string[]>
}

/** `write` returns chunks, because a run may exceed the maximum string length. */
export type FormatWriter = PlanWriter | RunWriter
