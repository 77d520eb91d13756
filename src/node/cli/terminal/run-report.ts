import type { NodeStatus } from '../../../core/log/events.ts'
import { describeOutcome, getFirstLine } from '../../../core/log/outcome-description.ts'
import type { RunNode } from '../../../core/log/run-node.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import { summarizeRun, type RunSummary } from '../../../core/log/summary.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { EXIT_CODES } from './command-error.ts'
import { applyStyle, printLine, printWarning, sanitizeText, writeStdout } from './output.ts'

const STATUS_STYLES = {
  pending: ['·', 'gray'],
  running: ['…', 'cyan'],
  done: ['✓', 'green'],
  failed: ['✗', 'red'],
  skipped: ['↷', 'gray'],
  cancelled: ['–', 'gray'],
} as const satisfies Record<NodeStatus, unknown>

const PHASE_LABELS: Partial<Record<NonNullable<RunNode['phase']>, string>> = {
  wave: 'waiting for its wave',
  delay: 'waiting for its delay',
  queue: 'waiting for a slot',
  approval: 'waiting for approval',
  fallback: 'calling its fallback',
  cut_off: 'waiting for a decision about its call',
  held: 'paused at a breakpoint',
}

/** A run with more nodes lists only those that are not `done` or that have a `reason`, up to this limit. */
const MAX_NODE_LINES = 100

export function formatNodeLine(node: RunNode, idWidth: number, stream: NodeJS.WriteStream, isRealRun = false): string {
  const [symbol, color] = STATUS_STYLES[node.status]
  const duration = node.startedAt !== null && node.settled ? formatMs(node.endedAt! - node.startedAt) : ''
  const description = node.settled ? (describeOutcome(node, node.spec)?.message ?? '') : describePhase(node)
  const detail = [isRealRun && node.madeUp && 'simulated output', description].filter(Boolean).join(', ')
  const status = applyStyle(color, `${symbol} ${node.status.padEnd(9)}`, stream)
  return `${status} ${sanitizeText(node.id).padEnd(idWidth)} ${duration.padStart(8)}  ${sanitizeText(detail)}`.trimEnd()
}

function describePhase({ phase, attempts, maxAttempts, error }: RunNode): string {
  if (phase === 'call') return attempts > 1 ? `attempt ${attempts} of ${maxAttempts}` : ''
  if (phase === 'backoff') return `waiting to retry after: ${getFirstLine(error)}`
  return (phase && PHASE_LABELS[phase]) ?? ''
}

/** Writes the JSON in chunks, because a large run may exceed the maximum string length. */
async function printSummaryJson({ nodes, ...run }: RunSummary): Promise<void> {
  let text = `${JSON.stringify(run).slice(0, -1)},"nodes":{`
  let separator = ''
  for (const id in nodes) {
    text += `${separator}${JSON.stringify(id)}:${JSON.stringify(nodes[id])}`
    separator = ','
    if (text.length < 2 ** 20) continue
    await new Promise<void>((resolve) => writeStdout(text, resolve))
    text = ''
  }
  printLine(`${text}}}`)
}

export function getIdColumnWidth(nodes: readonly RunNode[]): number {
  return Math.min(
    32,
    nodes.reduce((maxWidth, { id }) => Math.max(maxWidth, id.length), 0),
  )
}

/** Prints the summary of `state`, as JSON if `json` is set, and returns the exit code for its status. */
export async function printRunReport(state: RunState, json: boolean | undefined, timeMs?: number): Promise<number> {
  const summary = summarizeRun(state, timeMs)
  if (json) await printSummaryJson(summary)
  else {
    const { nodes } = state
    const visibleNodes =
      nodes.length > MAX_NODE_LINES
        ? nodes.filter((node) => node.status !== 'done' || node.reason).slice(0, MAX_NODE_LINES)
        : nodes
    const width = getIdColumnWidth(visibleNodes)
    for (const node of visibleNodes) printLine(formatNodeLine(node, width, process.stdout, !summary.simulated))
    if (visibleNodes.length < nodes.length)
      printLine(`${nodes.length - visibleNodes.length} of ${nodes.length} nodes are not shown; --json lists them all.`)
    const status = state.status === 'running' ? 'unfinished' : state.status
    printLine(
      `\n${summary.simulated ? 'Simulated run' : 'Run'} ${applyStyle('bold', status)} after ${formatMs(summary.duration_ms)}.`,
    )
    const { output } = summary
    const label = summary.simulated ? ' (simulated)' : ' (some nodes were simulated)'
    const simulatedSuffix = nodes.some((node) => node.madeUp) ? label : ''
    if (output !== null && state.ended)
      printLine(
        `Output${simulatedSuffix}:\n${sanitizeText(typeof output === 'string' ? output : JSON.stringify(output, null, 2))}`,
      )
  }
  if (summary.error) printWarning(summary.error)
  return state.status === 'failed' || state.status === 'cancelled' ? EXIT_CODES.failed : EXIT_CODES.ok
}
