import { createWhyReport, type WhyReport } from '../../../analysis/reports.ts'
import { getBadInputMessage } from '../../../plan/expressions/path.ts'
import { getDisplayName } from '../inputs/input-files.ts'
import { loadRun } from '../inputs/load-run.ts'
import type { CommonFlags } from '../inputs/load-tools.ts'
import { CommandError, EXIT_CODES } from '../terminal/command-error.ts'
import { applyStyle, printJson, printLine, sanitizeText } from '../terminal/output.ts'

/** The number of nodes printed at each end of a truncated chain. */
const CHAIN_END_NODE_COUNT = 6

export async function handleWhyCommand(file: string, id: string, { json }: CommonFlags): Promise<number> {
  const { state } = await loadRun(file)
  let report: WhyReport
  try {
    report = createWhyReport(state, id)
  } catch (error) {
    throw new CommandError(`${getDisplayName(file)}: ${getBadInputMessage(error)}`)
  }
  if (json) printJson(report)
  else {
    if (report.simulated) printLine(applyStyle('gray', 'Simulated run.'))
    for (const { sentence, chain } of [report.outcome, report.start ?? []].flat()) {
      printLine(sanitizeText(sentence))
      if (chain.length > 1) printLine(applyStyle('gray', `  ${sanitizeText(formatChain(chain))}`))
    }
  }
  return EXIT_CODES.ok
}

function formatChain(chain: readonly string[]): string {
  const hiddenCount = chain.length - 2 * CHAIN_END_NODE_COUNT
  return (hiddenCount > 1 ? chain.toSpliced(CHAIN_END_NODE_COUNT, hiddenCount, `(${hiddenCount} more)`) : chain).join(
    ' → ',
  )
}
