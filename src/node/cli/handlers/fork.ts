import type { RepeatedCalls, SideEffectChoices } from '../../../analysis/fork/fork-effects.ts'
import { createForkState, previewFork, type ForkRequest } from '../../../analysis/fork/fork.ts'
import { RunHistory } from '../../../core/log/history.ts'
import { describeOutcome } from '../../../core/log/outcome-description.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import { BadInputError } from '../../../plan/expressions/path.ts'
import { isError } from '../../../plan/problem.ts'
import { startLocalRun } from '../execution/execute-run.ts'
import type { OutputFlags } from '../execution/output-file.ts'
import { assertRunToolsAvailable, createRunOptions } from '../execution/run-options.ts'
import { createInvalidPlanError, getDisplayName, loadPlan } from '../inputs/input-files.ts'
import { parseAssignment } from '../inputs/json-flags.ts'
import { loadRun } from '../inputs/load-run.ts'
import { CommandError, EXIT_CODES } from '../terminal/command-error.ts'
import { formatProblemLine, printWarning } from '../terminal/output.ts'
import { isInteractiveTerminal, promptForConfirmation } from '../terminal/prompts.ts'

export interface ForkFlags extends OutputFlags {
  from?: string
  at?: number
  plan?: string
  set?: string[]
  yes?: boolean
  reuse?: string[]
  repeat?: string[]
  simulateCall?: string[]
}

const MAX_LISTED_CALLS = 100

export async function handleForkCommand(file: string, flags: ForkFlags): Promise<number> {
  const options = await createRunOptions(flags)
  const { state: source } = await loadRun(file)
  const plan = flags.plan === undefined ? undefined : await loadPlan(flags.plan)
  if (plan?.problems.some(isError)) throw createInvalidPlanError(flags.plan!, plan.problems)
  const cutoffSeq = flags.at === undefined ? undefined : new RunHistory(source).getSeqAt(flags.at)
  const pins = Object.fromEntries((flags.set ?? []).map((text) => parseAssignment('--set', text)))
  const explicitChoices = parseChoices(flags)
  const request: ForkRequest = {
    plan,
    from: flags.from,
    repeatFrom: true,
    at: cutoffSeq,
    pins,
    choices: explicitChoices,
  }

  const preview = withCommandError(file, () => previewFork(source, request))
  const undecidedIds = preview.repeats.filter((id) => !Object.hasOwn(explicitChoices, id))
  const choices: SideEffectChoices = {
    ...Object.fromEntries(undecidedIds.map((id) => [id, 'repeat'])),
    ...explicitChoices,
  }
  const state = withCommandError(file, () => createForkState(source, { ...request, choices }))
  assertRunToolsAvailable(flags.plan ?? file, state, options, plan?.locateProblem)
  for (const warning of plan?.problems ?? []) printWarning(formatProblemLine(getDisplayName(flags.plan!), warning))
  if (undecidedIds.length && !flags.yes) await confirmRepeats(source, undecidedIds, preview)
  return startLocalRun(state, options, flags, { 'the source run': file, 'the plan': flags.plan })
}

function parseChoices({ reuse = [], simulateCall = [], repeat = [] }: ForkFlags): SideEffectChoices {
  const choices = new Map<string, SideEffectChoices[string]>()
  const idsByChoice = [
    ['reuse', reuse],
    ['simulate', simulateCall],
    ['repeat', repeat],
  ] as const
  for (const [choice, ids] of idsByChoice)
    for (const id of ids) {
      if ((choices.get(id) ?? choice) !== choice)
        throw new CommandError(`"${id}" is passed to more than one of --reuse, --simulate-call and --repeat.`)
      choices.set(id, choice)
    }
  return Object.fromEntries(choices)
}

function withCommandError<T>(file: string, operation: () => T): T {
  try {
    return operation()
  } catch (error) {
    throw error instanceof BadInputError ? new CommandError(`${getDisplayName(file)}: ${error.message}`) : error
  }
}

async function confirmRepeats(source: RunState, ids: readonly string[], calls: RepeatedCalls): Promise<void> {
  const lines = ids.slice(0, MAX_LISTED_CALLS).map((id) => {
    const node = source.getNode(id)
    if (!calls.noResult.includes(id))
      return `  ${id}: has a recorded result${calls.edited.includes(id) ? ', from before it was edited' : ''}`
    const outcome = node.settled && describeOutcome(node, node.spec)
    return `  ${id}: has no result${outcome ? ` (${outcome.message})` : ''}`
  })
  if (ids.length > lines.length) lines.push(`  and ${ids.length - lines.length} more`)
  const message = `This fork would repeat calls that may have taken effect:\n${lines.join('\n')}`
  if (isInteractiveTerminal() && (await promptForConfirmation(`${message}\nRepeat them?`))) return
  throw new CommandError(
    `${message}\nNothing was run. For each, pass --reuse ID, --simulate-call ID, --set ID=JSON or --repeat ID, or add --yes to repeat them all.`,
    EXIT_CODES.paused,
  )
}
