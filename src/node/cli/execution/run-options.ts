import type { RunState } from '../../../core/log/run-state.ts'
import type { PlanReadResult } from '../../../formats/shared/import-entry.ts'
import { PlanError } from '../../../plan/problem.ts'
import { addBuiltinTools } from '../../../planner/add-builtin-tools.ts'
import { assertToolsAvailable } from '../../../runtime/preflight.ts'
import type { ResumeOptions } from '../../../runtime/run.ts'
import { toToolDefinitions, type Tools } from '../../../runtime/tool.ts'
import { NO_MODEL_MESSAGE } from '../../../tools/builtin/think/definition.ts'
import { createWebClientFromFlags } from '../inputs/access-flags.ts'
import { parseBuiltinToolFlags } from '../inputs/builtin-tool-flags.ts'
import { createInvalidPlanError } from '../inputs/input-files.ts'
import { loadTools, type CommonFlags } from '../inputs/load-tools.ts'
import { parseModelFlags } from '../inputs/model-flags.ts'
import { CommandError, EXIT_CODES } from '../terminal/command-error.ts'
import type { OutputFlags } from './output-file.ts'

export interface RunFlags extends OutputFlags {
  simulate?: boolean
  seed?: number
  input?: string
}

/** Returns the tools, model and HTTP client for a real run, locally or on a Temporal worker. */
export async function createRunOptions(
  flags: CommonFlags,
  userTools?: Tools,
): Promise<ResumeOptions & { tools: Tools }> {
  return addBuiltinTools({
    tools: userTools ?? (await loadTools(flags)),
    model: parseModelFlags(flags),
    web: createWebClientFromFlags(flags),
    ...parseBuiltinToolFlags(flags),
  })
}

export function assertRunToolsAvailable(
  file: string,
  state: RunState,
  { tools }: ResumeOptions,
  locate: PlanReadResult['locateProblem'] = (problem) => problem,
): void {
  try {
    if (state.header.mode === 'real') assertToolsAvailable(state, toToolDefinitions(tools))
  } catch (error) {
    if (!(error instanceof PlanError)) throw error
    const problems = error.problems.map(locate)
    const hints = new Set(
      problems.map(({ message }) =>
        message === NO_MODEL_MESSAGE ? 'Set a model with --model and --base-url.' : 'Add tools with --tools MODULE.',
      ),
    )
    throw new CommandError(
      `${createInvalidPlanError(file, problems).message}\nNothing was run. ${[...hints].join(' ')}`,
      EXIT_CODES.invalid,
      problems,
    )
  }
}
