import type { RunState } from '../../../core/log/run-state.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { formatNodeLine, getIdColumnWidth } from './run-report.ts'

const REDRAW_INTERVAL_MS = 100
const MAX_ROWS = 12
const RECENT_EVENT_COUNT = 200
const DISABLE_LINE_WRAP = '\u001B[?7l'
const ENABLE_LINE_WRAP = '\u001B[?7h'

/** Renders the running and recently settled nodes to standard error, if it is a TTY. */
export class ProgressDisplay {
  private rows = 0
  private timer: NodeJS.Timeout | undefined
  private readonly origin: number

  constructor(
    private readonly state: RunState,
    elapsedMs: number = state.time,
  ) {
    this.origin = performance.now() - elapsedMs
  }

  show(): void {
    if (process.stderr.isTTY) this.timer ??= setInterval(() => this.draw(), REDRAW_INTERVAL_MS)
  }

  hide(): void {
    clearInterval(this.timer)
    this.timer = undefined
    this.erase()
  }

  private draw(): void {
    const { nodes, events, unsettledCount: unsettled, header } = this.state
    // Limit the rows to the terminal height, because rows that scroll off the screen cannot be erased.
    const rowLimit = Math.max(0, Math.min(MAX_ROWS, (process.stderr.rows || Infinity) - 2))
    const running = nodes.filter(({ status }) => status === 'running').slice(0, rowLimit)
    const recent = events
      .slice(-RECENT_EVENT_COUNT)
      .flatMap(({ type, node }) => (type === 'node_settled' ? this.state.findNode(node)! : []))
    const visibleNodes = [...recent.slice(Math.max(0, recent.length - (rowLimit - running.length))), ...running]
    const timeLabel = header.mode === 'real' ? formatMs(performance.now() - this.origin) : 'simulated'
    const lines = [
      ...visibleNodes.map((node) => formatNodeLine(node, getIdColumnWidth(visibleNodes), process.stderr)),
      `${nodes.length - unsettled}/${nodes.length} settled, ${timeLabel}`,
    ]
    this.erase()
    process.stderr.write(`${DISABLE_LINE_WRAP}${lines.join('\n')}${ENABLE_LINE_WRAP}\n`)
    this.rows = lines.length
  }

  private erase(): void {
    if (this.rows === 0) return
    // Echoed input, such as `^C`, may have moved the cursor from column 0.
    process.stderr.cursorTo(0)
    process.stderr.moveCursor(0, -this.rows)
    process.stderr.clearScreenDown()
    this.rows = 0
  }
}
