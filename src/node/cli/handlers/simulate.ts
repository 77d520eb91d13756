import { computeForecast, type Forecast } from '../../../analysis/forecast/forecast.ts'
import { formatPercent } from '../../../analysis/forecast/percent.ts'
import { toPlanId } from '../../../plan/ids.ts'
import { isError } from '../../../plan/problem.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { addBuiltinTools } from '../../../planner/add-builtin-tools.ts'
import { createInvalidPlanError, getDisplayName, loadPlan } from '../inputs/input-files.ts'
import { parseInputFlag } from '../inputs/json-flags.ts'
import { loadTools, type CommonFlags } from '../inputs/load-tools.ts'
import { parseModelFlags } from '../inputs/model-flags.ts'
import { EXIT_CODES } from '../terminal/command-error.ts'
import { applyStyle, formatProblemLine, printJson, printLine, printWarning, sanitizeText } from '../terminal/output.ts'

interface SimulateFlags extends CommonFlags {
  runs: number
  seed?: number
  input?: string
}

const MAX_NODE_LINES = 30

export async function handleSimulateCommand(file: string, flags: SimulateFlags): Promise<number> {
  const { runs, seed } = flags
  const toolOptions = addBuiltinTools({ tools: await loadTools(flags), model: parseModelFlags(flags) })
  const parsedPlan = await loadPlan(file)
  if (parsedPlan.problems.some(isError)) throw createInvalidPlanError(file, parsedPlan.problems)
  const input = parseInputFlag(flags.input)
  for (const warning of parsedPlan.problems) printWarning(formatProblemLine(getDisplayName(file), warning))

  const showProgress = (completedCount: number): void =>
    void process.stderr.write(`\r\u001B[K${completedCount < runs ? `Simulated ${completedCount} of ${runs} runs` : ''}`)
  const onProgress = process.stderr.isTTY ? showProgress : undefined
  const result = await computeForecast(parsedPlan, { ...toolOptions, runs, seed, input, onProgress })
  if (flags.json) printJson(result)
  else printForecast(result)
  return EXIT_CODES.ok
}

function printForecast(result: Forecast): void {
  const { runs, failing_seed: failingSeed } = result
  const durations = Object.entries(result.duration_ms).map(([name, ms]) => `${name} ${formatMs(ms)}`)
  printLine(
    `${runs} simulated ${runs === 1 ? 'run' : 'runs'}: ${applyStyle('bold', formatPercent(result.success_rate))} succeeded.`,
  )
  printLine(`Duration: ${durations.join(', ')}.\n`)

  const nodes = Object.entries(result.nodes)
    .filter(([id]) => toPlanId(id) === id)
    .sort(([, a], [, b]) => b.failure_rate - a.failure_rate || b.critical_rate - a.critical_rate)
  printLine(applyStyle('gray', '   fails  critical  node'))
  for (const [id, rates] of nodes.slice(0, MAX_NODE_LINES))
    printLine(
      `${formatPercent(rates.failure_rate).padStart(8)}${formatPercent(rates.critical_rate).padStart(10)}  ${sanitizeText(id)}`,
    )
  if (nodes.length > MAX_NODE_LINES)
    printLine(`${nodes.length - MAX_NODE_LINES} more nodes are not shown; --json lists them all.`)

  printLine(`\nTo see the slowest run, use "run" with --simulate --seed ${result.slowest_seed}.`)
  if (failingSeed !== null) printLine(`For a failing one, use --seed ${failingSeed}.`)
}
