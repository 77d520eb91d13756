import type { ChangeKind } from '../../../analysis/diff/diff.ts'
import { formatValuePreview } from '../../../analysis/explain/outcome-sentence.ts'
import { createDiffReport, type DiffReport } from '../../../analysis/reports.ts'
import type { NodeSummary } from '../../../core/log/summary.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { getDisplayName } from '../inputs/input-files.ts'
import { loadRun } from '../inputs/load-run.ts'
import type { CommonFlags } from '../inputs/load-tools.ts'
import { CommandError, EXIT_CODES } from '../terminal/command-error.ts'
import { applyStyle, printJson, printLine, sanitizeText } from '../terminal/output.ts'

type DiffRow = DiffReport['nodes'][number]

const MAX_CHANGED_ROWS = 50
const MAX_TIMING_ROWS = 5

export async function handleDiffCommand(fileA: string, fileB: string, { json }: CommonFlags): Promise<number> {
  if (fileA === '-' && fileB === '-') throw new CommandError('Only one of the runs can come from standard input.')
  const report = createDiffReport((await loadRun(fileA)).state, (await loadRun(fileB)).state)
  if (json) printJson(report)
  else {
    printLine(`A  ${formatRunLine(fileA, report.a)}\nB  ${formatRunLine(fileB, report.b)}\n`)
    printDifferences(report)
  }
  return EXIT_CODES.ok
}

function formatRunLine(file: string, { simulated, status, duration_ms: ms }: DiffReport['a']): string {
  const statusLabel = status === 'running' ? 'unfinished' : status
  return `${sanitizeText(getDisplayName(file))}: ${simulated ? 'simulated, ' : ''}${statusLabel} after ${formatMs(ms)}`
}

function printDifferences({ input_changed: inputChanged, first, nodes }: DiffReport): void {
  if (inputChanged) printLine('The inputs differ.')
  printLine(
    first === null ? 'Every node had the same result.' : `First difference: ${applyStyle('bold', sanitizeText(first))}`,
  )
  const changedRows = nodes
    .filter((row) => row.changed.length)
    .sort((a, b) => Number(b.id === first) - Number(a.id === first))
  for (const row of changedRows.slice(0, MAX_CHANGED_ROWS)) {
    printLine(`\n${applyStyle('bold', sanitizeText(row.id))}`)
    for (const change of row.changed) printLine(`  ${change.padEnd(10)}  ${sanitizeText(formatChange(row, change))}`)
  }
  if (changedRows.length > MAX_CHANGED_ROWS)
    printLine(`\n${changedRows.length - MAX_CHANGED_ROWS} more nodes differ; --json lists them all.`)

  const timingRows = nodes.filter((row) => row.delta_ms).sort((a, b) => Math.abs(b.delta_ms!) - Math.abs(a.delta_ms!))
  if (timingRows.length) printLine('\nLargest changes in duration, from A to B:')
  for (const { id, delta_ms: ms } of timingRows.slice(0, MAX_TIMING_ROWS))
    printLine(`  ${`${ms! < 0 ? '-' : '+'}${formatMs(Math.abs(ms!))}`.padStart(10)}  ${sanitizeText(id)}`)
}

function formatChange({ a, b }: DiffRow, change: ChangeKind): string {
  if (change === 'presence') return `only in ${a ? 'A' : 'B'}`
  if (change === 'definition') return 'edited'
  const formatNodeField = (node: NodeSummary): string =>
    change === 'status' ? `${node.status}${node.reason ? ` (${node.reason})` : ''}` : formatValuePreview(node[change])
  return `${formatNodeField(a!)} → ${formatNodeField(b!)}`
}
