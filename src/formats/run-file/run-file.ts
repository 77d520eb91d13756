import type * as z from 'zod'
import { RUN_FORMAT, RUN_VERSION, type RunEvent, type RunHeader } from '../../core/log/events.ts'
import { RunState } from '../../core/log/run-state.ts'
import type { CompiledPlan } from '../../plan/check.ts'
import { freezeJson } from '../../plan/values/freeze.ts'
import { isObject, mapValues, type Json, type JsonKey } from '../../plan/values/json.ts'
import { compileRecordedPlan } from '../plan/plan-file.ts'
import { runEventSchema, runHeaderSchema } from './schema.ts'
import { resolveSharedValues, ValueDeduplicator, type SharedValueReference } from './value-deduplicator.ts'

/** The event fields that contain user data. */
const VALUE_FIELDS = ['output', 'items', 'params', 'request', 'reply'] as const

/** Serializes a run to JSON Lines, one line at a time. */
export class RunWriter {
  private readonly shared = new ValueDeduplicator()

  /** When appending to a file, `existing` is the log that it already contains. */
  constructor(existing?: Pick<RunState, 'header' | 'events'>) {
    if (!existing) return
    this.header(existing.header)
    for (const event of existing.events) this.deduplicateRecord(event, event.seq)
  }

  header(header: RunHeader): string {
    const { input, pins, fork } = header
    this.shared.deduplicate(input, 0, ['input'], [])
    for (const [id, output] of Object.entries(pins ?? {})) this.shared.deduplicate(output, 0, ['pins', id], [])
    const reused = fork?.reused.map((record, index) => this.deduplicateRecord(record, 0, ['fork', 'reused', index]))
    return `${JSON.stringify(fork ? { ...header, fork: { ...fork, reused } } : header)}\n`
  }

  event(event: RunEvent): string {
    return `${JSON.stringify(this.deduplicateRecord(event, event.seq))}\n`
  }

  private deduplicateRecord(record: object, seq: number, path: JsonKey[] = []): object {
    const shared: SharedValueReference[] = []
    let line = record
    for (const field of VALUE_FIELDS) {
      const value = (record as { [name in typeof field]?: Json })[field]
      const deduplicated = value === undefined ? value : this.shared.deduplicate(value, seq, [...path, field], shared)
      if (shared.length && value !== undefined) line = { ...line, [field]: deduplicated, shared }
    }
    return line
  }
}

export function serializeRunLines({ header, events }: Pick<RunState, 'header' | 'events'>): string[] {
  const writer = new RunWriter()
  return [writer.header(header), ...events.map((event) => writer.event(event))]
}

export function writeRun(log: Pick<RunState, 'header' | 'events'>): string {
  return serializeRunLines(log).join('')
}

export class RunFileError extends Error {
  override readonly name = 'RunFileError'

  constructor(
    readonly line: number,
    readonly reason: string,
  ) {
    super(`line ${line}: ${reason}`)
  }
}

/** Parses a run file incrementally, and applies its events to `state`. */
export class RunReader {
  state: RunState | null = null
  /** The number of the last line, if it was truncated and therefore ignored. */
  truncatedLineNumber: number | null = null
  /** The header's plan, if the caller has compiled it already. */
  compiled: CompiledPlan | undefined
  private lineNumber = 0
  private partialLine = ''

  /** With `until`, events after that time are checked as JSON but not applied. */
  constructor(private readonly until: number = Infinity) {}

  push(text: string): void {
    const lines = text.split('\n')
    lines[0] = this.partialLine + lines[0]
    this.partialLine = lines.pop()!
    for (const line of lines) this.readLine(line)
  }

  finish(): RunState {
    this.readLine(this.partialLine)
    this.partialLine = ''
    if (this.state) return this.state
    throw new RunFileError(
      1,
      this.truncatedLineNumber
        ? 'The header is truncated or corrupt, so the run cannot be read.'
        : 'The file is empty.',
    )
  }

  private readLine(line: string): void {
    this.lineNumber++
    const text = line.trim()
    if (text === '') return
    if (this.truncatedLineNumber !== null)
      throw new RunFileError(
        this.truncatedLineNumber,
        this.state
          ? 'This line is corrupt: it is not valid JSON.'
          : 'This is not a run file: its first line is not a JSON header.',
      )
    let parsed: Json
    try {
      parsed = JSON.parse(text)
    } catch {
      // Invalid JSON is an error only if another line follows. The last line may be truncated.
      this.truncatedLineNumber = this.lineNumber
      return
    }
    try {
      if (this.state) this.readEvent(this.state, parsed)
      else this.state = readHeader(parsed, this.compiled)
    } catch (error) {
      throw new RunFileError(this.lineNumber, (error as Error).message)
    }
  }

  private readEvent(state: RunState, line: Json): void {
    assertMatchesSchema(runEventSchema, line, 'This event is corrupt')
    const { shared = [], ...fields } = line as Record<string, Json> & { shared?: SharedValueReference[] }
    const event = fields as unknown as RunEvent
    if (event.t > this.until) return
    if (state.ended) throw new Error('An event follows the end of the run.')
    if (event.seq !== state.events.length + 1)
      throw new Error(
        `Expected event ${state.events.length + 1}, but this is ${event.seq}: a line is missing or repeated.`,
      )
    if (event.t < state.time)
      throw new Error(`This event is earlier than the one before it: t is ${event.t}, after ${state.time}.`)
    if (
      !resolveSharedValues(
        fields,
        shared,
        (seq) => (seq === 0 ? state.header : state.events[seq - 1]) as unknown as Json,
      )
    )
      throw new Error('This event references a shared value that no earlier line contains.')
    freezeValues(fields)
    state.applyEvent(event)
  }
}

function freezeValues(record: Record<string, Json>): void {
  for (const field of VALUE_FIELDS) if (record[field] !== undefined) record[field] = freezeJson(record[field], Infinity)
}

function readHeader(line: Json, precompiled: CompiledPlan | undefined): RunState {
  if (!isObject(line) || line.format !== RUN_FORMAT)
    throw new Error(`This is not a run file: its first line lacks "format": "${RUN_FORMAT}".`)
  if (typeof line.version === 'number' && line.version !== RUN_VERSION)
    throw new Error(
      `This run file has format version ${line.version}, and this dagscope reads version ${RUN_VERSION}. Update dagscope to open it.`,
    )
  assertMatchesSchema(runHeaderSchema, line, 'The header is corrupt')
  const compiled = precompiled ?? compileRecordedPlan(line.plan)
  const header = { ...(line as unknown as RunHeader), plan: compiled.plan, input: freezeJson(line.input, Infinity) }
  if (header.pins) header.pins = mapValues(header.pins, (output) => freezeJson(output, Infinity))
  const headerJson = header as unknown as Json
  for (const record of (header.fork?.reused ?? []) as unknown as (Record<string, Json> & {
    shared?: SharedValueReference[]
  })[]) {
    if (!resolveSharedValues(headerJson, record.shared ?? [], () => headerJson))
      throw new Error('The header references a shared value that it does not contain.')
    delete record.shared
    freezeValues(record)
  }
  return new RunState(header, compiled)
}

function assertMatchesSchema(schema: z.ZodType, line: Json, messagePrefix: string): void {
  const issue = schema.safeParse(line).error?.issues[0]
  if (issue)
    throw new Error(
      `${messagePrefix}: ${issue.path.length ? `"${issue.path.join('.')}" is missing or invalid` : 'it is not an object'}.`,
    )
}

export function readRun(text: string, until?: number): RunState {
  const reader = new RunReader(until)
  reader.push(text)
  return reader.finish()
}
