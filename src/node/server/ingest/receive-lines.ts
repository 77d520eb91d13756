import { randomUUID } from 'node:crypto'
import { HTTPException } from 'hono/http-exception'
import { isRunFile } from '../../../formats/run-file/definition.ts'
import type { IngestBuffer, IngestedRun } from './ingest-buffer.ts'

/** Three times the sender's heartbeat interval. */
const IDLE_TIMEOUT_MS = 15_000

class StreamedRun implements IngestedRun {
  readonly revision = randomUUID()
  bytes = 0
  live = true
  private readonly receivedLines: string[] = []

  getLines(): readonly string[] {
    return this.receivedLines
  }

  append(body: Buffer): void {
    this.bytes += body.length
    for (const line of body.toString().split('\n')) if (line) this.receivedLines.push(`${line}\n`)
  }
}

export interface LineBatch {
  body: Buffer
  /** The index in the run file of the first line of `body`. 0 replaces the run. */
  startIndex: number
  isLast: boolean
}

/** Appends a batch of run file lines to the run `id` in `buffer`. */
export function receiveLines(buffer: IngestBuffer, id: string, { body, startIndex, isLast }: LineBatch): void {
  if (startIndex === 0 && !isRunFile(body.toString('utf8', 0, 1000)))
    throw new HTTPException(400, { message: 'The first line of a run must be its header.' })
  const run = startIndex === 0 ? new StreamedRun() : buffer.get(id)
  if (!(run instanceof StreamedRun) || run.getLines().length !== startIndex)
    throw new HTTPException(409, {
      message: `from=${startIndex} does not match the number of buffered lines. Resend the run with from=0.`,
    })
  buffer.ensureCapacity(id, body.length)
  run.append(body)
  run.live = !isLast
  buffer.recordChange(id, run, IDLE_TIMEOUT_MS)
}
