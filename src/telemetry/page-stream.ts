import type { RunState } from '../core/log/run-state.ts'
import { RunWriter } from '../formats/run-file/run-file.ts'
import { getErrorMessage } from '../runtime/thrown.ts'
import { formatRedactedUrl, describeNetworkError } from '../security/http/network.ts'
import { startLogPoller, type LogPoller } from './log-poller.ts'
import type { PageAddress } from './page-address.ts'

const MAX_BATCH_CHARACTERS = 2 ** 20
const TIMEOUT_MS = 3000
const RETRY_DELAY_MS = 1000
/** Without heartbeats, the server assumes that the sending process has exited. */
const HEARTBEAT_INTERVAL_MS = 5000

export type StreamedRunLog = Pick<RunState, 'header' | 'events'>

/** Streams `log` to the local server at `address` until `close` is called. `close` never rejects. */
export function streamToPage(address: PageAddress, log: StreamedRunLog): LogPoller {
  const stream = new PageStream(address, log)
  return startLogPoller((isFinal) => stream.flush(isFinal))
}

/** Uses the log as its queue, so that only the batch in flight is copied in memory. */
class PageStream {
  private writer = new RunWriter()
  /** The number of lines that the server has stored. `batch` contains the lines that follow them. */
  private acknowledgedLineCount = 0
  private batch: string[] = []
  private heartbeatAt = 0
  private retryAt = 0
  private hasWarned = false
  private isRejected = false

  constructor(
    private readonly address: PageAddress,
    private readonly log: StreamedRunLog,
  ) {}

  async flush(isFinal: boolean): Promise<void> {
    if (this.isRejected || (!isFinal && performance.now() < this.retryAt)) return
    try {
      do {
        if (this.batch.length === 0) this.fillBatch()
        if (this.batch.length === 0 && !isFinal && performance.now() < this.heartbeatAt) return
        await this.sendBatch(isFinal && this.acknowledgedLineCount + this.batch.length > this.log.events.length)
      } while (isFinal && this.acknowledgedLineCount <= this.log.events.length)
    } catch (error) {
      this.retryAt = performance.now() + RETRY_DELAY_MS
      if (!this.hasWarned) console.warn(`dagscope: the run is not being shown. ${getErrorMessage(error)}`)
      this.hasWarned = true
    }
  }

  private fillBatch(): void {
    const { header, events } = this.log
    for (let seq = this.acknowledgedLineCount, size = 0; seq <= events.length && size < MAX_BATCH_CHARACTERS; seq++) {
      const line = seq === 0 ? this.writer.header(header) : this.writer.event(events[seq - 1]!)
      this.batch.push(line)
      size += line.length
    }
  }

  private async sendBatch(isFinal: boolean): Promise<void> {
    const { url, token } = this.address
    const path = `api/incoming/${encodeURIComponent(this.log.header.id)}?from=${this.acknowledgedLineCount}${isFinal ? '&last' : ''}`
    const response = await fetch(new URL(path, url), {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: this.batch.join(''),
      redirect: 'error',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((error: unknown) => Promise.reject(new Error(describeNetworkError(url, error).message)))
    const reason = (await response.text()).slice(0, 200)
    if (response.ok) this.acknowledgedLineCount += this.batch.length
    else if (response.status === 409 && this.acknowledgedLineCount > 0)
      [this.acknowledgedLineCount, this.writer] = [0, new RunWriter()]
    else {
      this.isRejected = true
      throw new Error(`${formatRedactedUrl(url)} answered ${response.status}: ${reason}`)
    }
    this.batch = []
    this.heartbeatAt = performance.now() + HEARTBEAT_INTERVAL_MS
  }
}
