import type { PlanReadResult } from '../../../formats/shared/import-entry.ts'
import { summarizeGraph } from '../../../plan/check.ts'
import { isError } from '../../../plan/problem.ts'
import { createAllTools } from '../../../tools/builtins.ts'
import { getDisplayName, loadEntries, openInputSource } from '../inputs/input-files.ts'
import { loadTools, type CommonFlags } from '../inputs/load-tools.ts'
import { EXIT_CODES } from '../terminal/command-error.ts'
import { formatProblemLine, printJson, printLine, sanitizeText, toProblemJson } from '../terminal/output.ts'
import { getEnglishText } from '../../../plan/messages/message.ts'

export async function handleCheckCommand(file: string, flags: CommonFlags): Promise<number> {
  const tools = Object.keys(createAllTools({ tools: await loadTools(flags) }))
  const source = await openInputSource(file)
  const { format } = source
  const name = getDisplayName(file)
  const entries = await loadEntries(source)
  if (entries.length === 1) {
    const parsedPlan = entries[0]!.readPlan({ tools })
    if (flags.json) printJson({ ...toCheckResultJson(parsedPlan), format })
    else
      printLine(
        sanitizeText([...formatDiagnostics(name, parsedPlan), `${name}: ${formatCheckResult(parsedPlan)}`].join('\n')),
      )
    return isValidPlan(parsedPlan) ? EXIT_CODES.ok : EXIT_CODES.invalid
  }

  let invalidCount = 0
  const plans = entries.map(({ title, readPlan: plan }, index) => {
    const parsedPlan = plan({ tools })
    if (!isValidPlan(parsedPlan)) invalidCount++
    if (flags.json) return { number: index + 1, title, ...toCheckResultJson(parsedPlan) }
    // Prints only errors. Warnings and notes are printed when a single plan is checked.
    const errors = parsedPlan.problems.filter(isError).map((problem) => `  ${formatProblemLine(name, problem)}`)
    return printLine(
      sanitizeText([`${name}#${index + 1}: ${formatCheckResult(parsedPlan)} ${title}`, ...errors].join('\n')),
    )
  })
  if (flags.json) printJson({ valid: invalidCount === 0, format, plans })
  else printLine(sanitizeText(`${name}: ${entries.length - invalidCount} of ${entries.length} plans are valid.`))
  return invalidCount ? EXIT_CODES.invalid : EXIT_CODES.ok
}

function isValidPlan({ problems }: PlanReadResult): boolean {
  return !problems.some(isError)
}

function toCheckResultJson(parsedPlan: PlanReadResult): object {
  const { graph, problems, changes } = parsedPlan
  return {
    valid: isValidPlan(parsedPlan),
    ...summarizeGraph(graph),
    problems: problems.map(toProblemJson),
    changes: changes.map(getEnglishText),
  }
}

function formatDiagnostics(name: string, { changes, problems }: PlanReadResult): string[] {
  return [
    ...changes.map((change) => `${name}: note: ${change.message}`),
    ...problems.map((problem) => formatProblemLine(name, problem)),
  ]
}

function formatCheckResult({ graph, problems }: PlanReadResult): string {
  const errors = problems.filter(isError).length
  if (errors) return `${formatCount(errors, 'error')}.`
  const { nodes, edges, levels } = summarizeGraph(graph)
  return `valid, with ${formatCount(nodes, 'node')}, ${formatCount(edges, 'edge')} and ${formatCount(levels.length, 'level')}.`
}

function formatCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}
