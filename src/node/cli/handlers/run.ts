import { isError } from '../../../plan/problem.ts'
import { createRunState } from '../../../runtime/new-run.ts'
import { startLocalRun } from '../execution/execute-run.ts'
import { assertRunToolsAvailable, createRunOptions, type RunFlags } from '../execution/run-options.ts'
import { createInvalidPlanError, getDisplayName, loadPlan } from '../inputs/input-files.ts'
import { parseInputFlag } from '../inputs/json-flags.ts'
import { formatProblemLine, printWarning } from '../terminal/output.ts'

export async function handleRunCommand(file: string, flags: RunFlags): Promise<number> {
  const options = await createRunOptions(flags)
  const parsedPlan = await loadPlan(file, flags.simulate ? undefined : Object.keys(options.tools))
  if (parsedPlan.problems.some(isError)) throw createInvalidPlanError(file, parsedPlan.problems)
  const state = createRunState(parsedPlan, {
    simulate: flags.simulate,
    seed: flags.seed,
    input: parseInputFlag(flags.input),
  })
  assertRunToolsAvailable(file, state, options, parsedPlan.locateProblem)
  for (const warning of parsedPlan.problems) printWarning(formatProblemLine(getDisplayName(file), warning))
  return startLocalRun(state, options, flags, { 'the plan': file })
}
