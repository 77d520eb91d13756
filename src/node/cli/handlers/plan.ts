import { buffer } from 'node:stream/consumers'
import { writePlan } from '../../../formats/plan/plan-file.ts'
import { decodeFile } from '../../../formats/shared/file-encoding.ts'
import { isError } from '../../../plan/problem.ts'
import { planPrompt, type Planned } from '../../../planner/planner.ts'
import type { PlanMode, PlannerStep } from '../../../planner/request.ts'
import { createInvalidPlanError, loadPlan } from '../inputs/input-files.ts'
import { loadTools, type CommonFlags } from '../inputs/load-tools.ts'
import { parseModelFlags } from '../inputs/model-flags.ts'
import { CommandError, EXIT_CODES } from '../terminal/command-error.ts'
import { formatProblemLine, printJson, printLine, printWarning, sanitizeText } from '../terminal/output.ts'

const STRATEGY_LABELS = {
  structured: 'Structured output',
  extracted: 'The plan within the reply',
  retry: 'A second try',
  rules: 'Keyword rules',
}

export async function handlePlanCommand(
  words: string[],
  flags: CommonFlags & { mode?: PlanMode; revise?: string },
): Promise<number> {
  const promptArg = words.join(' ')
  const prompt = promptArg === '-' ? decodeFile('Standard input', await buffer(process.stdin)) : promptArg
  const current = flags.revise === undefined ? undefined : await loadPlan(flags.revise)
  if (current?.problems.some(isError)) throw createInvalidPlanError(flags.revise!, current.problems)
  const model = parseModelFlags(flags)
  const onStep = ({ rung, problems }: PlannerStep): void => {
    // Print nothing if the first strategy returns a valid plan.
    if (model && (problems.length || rung !== 'structured'))
      printWarning(
        `${STRATEGY_LABELS[rung]}: ${problems.length ? `no plan. ${problems.join('\n  ')}` : 'a valid plan.'}`,
      )
  }
  const mode = current ? 'revise' : flags.mode
  const options = { model, tools: await loadTools(flags), mode, current: current?.draft ?? undefined, onStep }
  const result = await planPrompt(prompt, options).catch((error: Error) => {
    throw new CommandError(error.message, prompt.trim() ? EXIT_CODES.failed : EXIT_CODES.invalid)
  })
  if (flags.json) printJson(result.draft)
  else printLine(sanitizeText(writePlan(result.draft!).trimEnd()))
  if (!model && result.madeBy === 'rules')
    printWarning('Made by keyword rules, since no model is set. Set one with --model and --base-url.')
  for (const line of formatPlannerNotes(result)) printWarning(line)
  return EXIT_CODES.ok
}

function formatPlannerNotes({ leftOut, diff, problems }: Planned): string[] {
  const changes = Object.entries(diff ?? {}).flatMap(([changeType, ids]) =>
    ids.length ? `Nodes ${changeType}: ${ids.join(', ')}.` : [],
  )
  return [...leftOut, ...changes, ...problems.map((problem) => formatProblemLine('plan', problem))]
}
