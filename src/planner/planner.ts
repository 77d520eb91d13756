import type { Tokens } from '../core/log/events.ts'
import { addTokens, NO_TOKENS } from '../core/log/tokens.ts'
import { readPlan } from '../formats/plan/plan-file.ts'
import type { PlanReadResult } from '../formats/shared/import-entry.ts'
import { acceptsEarlierTurns, removeEarlierTurns } from '../plan/earlier-turns.ts'
import { isObject, type Json, type JsonObject } from '../plan/values/json.ts'
import { describeErrors, isError } from '../plan/problem.ts'
import type { Plan } from '../plan/schema.ts'
import { createAllTools } from '../tools/builtins.ts'
import { createToolCatalog, type ToolCatalog } from '../tools/prompts/tool-catalog.ts'
import {
  createAnswerNode,
  appendAnswerNode,
  ANSWER_FROM_RESULTS_PROMPT,
  createPlanInput,
  REQUEST_REFERENCE,
} from './answer.ts'
import { getPlannerCapabilities } from './instructions.ts'
import { validatePlan, type ValidPlan } from './validate-plan.ts'
import { requestPlan } from './fallback-chain.ts'
import {
  prependHistory,
  PLAN_MODES,
  getRecentTurns,
  type PlanMode,
  type PlannerOptions,
  type PlannerStep,
} from './request.ts'
import {
  diffPlans,
  serializePlanForModel,
  reconnectAnswerNode,
  applyRevision,
  reviseByRules,
  type PlanDiff,
} from './revision.ts'
import { selectMode } from './router.ts'
import { planByRules, truncateName } from './rules.ts'
import { getLabels } from './labels.ts'
import { getEnglishText, type Message } from '../plan/messages/message.ts'
import { TranslatableError } from '../plan/messages/translatable-error.ts'
import { createPlannerMessage } from './planner-messages.ts'

/** A valid plan, with metadata about how it was generated. */
export interface Planned<Text = string> extends Omit<PlanReadResult, 'changes'> {
  /** The changes that the importer made to the model's reply. */
  changes: Text[]
  mode: PlanMode
  /** `form` means a fixed template, which the `chat` and `retrieval` modes use. */
  madeBy: 'model' | 'rules' | 'form'
  steps: PlannerStep<Text>[]
  /** Messages about the unknown tools and agents that the model used, and the nodes that were removed with them. */
  leftOut: Text[]
  /** Non-null in `revise` mode. */
  diff: PlanDiff | null
  tokens: Tokens
  /** The `input` option for a run of the plan: the turns of `history` as `earlier`, if the plan reads them. */
  input: JsonObject
}

/** Generates a plan for `prompt`. Throws if the model is unreachable or declines the request. */
export async function planPrompt(prompt: string, options: PlannerOptions = {}): Promise<Planned> {
  const planned = await runPlanner(prompt, {
    ...options,
    onStep: (step) => options.onStep?.(convertStepToEnglish(step)),
  })
  return {
    ...planned,
    changes: planned.changes.map(getEnglishText),
    steps: planned.steps.map(convertStepToEnglish),
    leftOut: planned.leftOut.map(getEnglishText),
  }
}

function convertStepToEnglish({ rung, problems }: PlannerStep<Message>): PlannerStep {
  return { rung, problems: problems.map(getEnglishText) }
}

/** Like `planPrompt`, with messages that the page can translate. */
export async function runPlanner(rawPrompt: string, options: PlannerOptions<Message>): Promise<Planned<Message>> {
  const prompt = rawPrompt.trim()
  if (prompt === '') throw new TranslatableError(createPlannerMessage('planning.emptyPrompt'))
  if (options.mode && !PLAN_MODES.includes(options.mode))
    throw new TranslatableError(
      createPlannerMessage('planning.unknownMode', {
        modes: PLAN_MODES.join(', '),
        mode: JSON.stringify(options.mode),
      }),
    )
  const steps: PlannerStep<Message>[] = []
  let tokens = NO_TOKENS
  const trackingOptions: PlannerOptions<Message> = {
    ...options,
    onStep: (step) => void (steps.push(step) && options.onStep?.(step)),
    report(details) {
      tokens = addTokens(tokens, details.tokens ?? NO_TOKENS)
      options.report?.(details)
    },
  }
  const tools = createAllTools(options)
  const catalog = createToolCatalog(tools)
  const mode = options.mode ?? (await selectMode(prompt, catalog, trackingOptions))
  options.onMode?.(mode)
  const before = mode === 'revise' ? parseCurrentPlan(options.current) : undefined
  const {
    plan,
    changes = [],
    leftOut = [],
  } = before
    ? await revisePlan(before, prompt, catalog, trackingOptions)
    : await generatePlan(mode, prompt, catalog, trackingOptions)
  const parsed = readPlan(removeEarlierTurns(plan as JsonObject), { tools: Object.keys(tools) })
  if (parsed.problems.some(isError))
    throw new TranslatableError(
      createPlannerMessage('planning.invalidResult', { errors: describeErrors(parsed.problems) }),
    )
  const madeBy = steps.length === 0 ? 'form' : steps.at(-1)!.rung === 'rules' ? 'rules' : 'model'
  const diff = before ? diffPlans(before, parsed.plan) : null
  const input: JsonObject = acceptsEarlierTurns(parsed.draft!)
    ? { earlier: getRecentTurns(options.history) as unknown as Json }
    : {}
  return { ...parsed, changes, mode, madeBy, steps, leftOut, diff, tokens, input }
}

type GeneratedPlan = Pick<ValidPlan, 'plan'> & Partial<ValidPlan>

async function generatePlan(
  mode: PlanMode,
  prompt: string,
  tools: ToolCatalog,
  options: PlannerOptions<Message>,
): Promise<GeneratedPlan> {
  const { model, history } = options
  const metadata = { version: 1, name: truncateName(prompt), goal: prompt } as const
  const input = createPlanInput(prompt, history)
  if (mode === 'chat') return { plan: { ...metadata, input, nodes: [createAnswerNode(prompt, input)] } }
  if (mode === 'retrieval') {
    const searchNode = {
      id: 'notes',
      name: getLabels(prompt).notes(truncateName(prompt)),
      tool: 'rag_search',
      params: { query: REQUEST_REFERENCE },
    }
    return {
      plan: {
        ...metadata,
        input,
        nodes: [
          searchNode,
          { ...createAnswerNode(prompt, input, ANSWER_FROM_RESULTS_PROMPT), soft_depends_on: ['notes'] },
        ],
      },
    }
  }
  const task = mode === 'tool' ? 'tool' : 'plan'
  const generated =
    model &&
    (await requestPlan(
      {
        ...options,
        model,
        task,
        capabilities: getPlannerCapabilities(tools),
        request: prependHistory(prompt, history),
      },
      (reply) => validatePlan(reply, tools),
    ))
  if (generated)
    return { ...generated, plan: appendAnswerNode({ ...metadata, ...generated.plan, goal: prompt }, prompt, history) }
  options.onStep?.({ rung: 'rules', problems: [] })
  return { plan: appendAnswerNode(planByRules(prompt, task === 'tool'), prompt, history) }
}

function parseCurrentPlan(current: PlannerOptions['current']): Plan {
  if (!current) throw new TranslatableError(createPlannerMessage('planning.noCurrentPlan'))
  const { plan, problems } = readPlan(current)
  if (problems.some(isError))
    throw new TranslatableError(
      createPlannerMessage('planning.invalidCurrentPlan', { errors: describeErrors(problems) }),
    )
  return removeEarlierTurns(plan as JsonObject) as Plan
}

async function revisePlan(
  before: Plan,
  prompt: string,
  tools: ToolCatalog,
  options: PlannerOptions<Message>,
): Promise<GeneratedPlan> {
  const { model, history } = options
  const request = `The plan: ${serializePlanForModel(before)}\n\n${prependHistory(prompt, history)}`
  const validateRevision = (reply: Json): ReturnType<typeof validatePlan> => {
    const after = applyRevision(before, reply)
    if (after.nodes.some((node) => !isObject(node as Json)))
      return { problems: [createPlannerMessage('planning.nodeType')] }
    const { added, changed, removed } = diffPlans(before, after)
    if (added.length + changed.length + removed.length === 0)
      return { problems: [createPlannerMessage('planning.noChanges')] }
    // Calls from the user's plan are trusted, even if their tools are unknown and can only be simulated.
    const isSameCall = ({ id, tool, agent }: Plan['nodes'][number]): boolean =>
      after.nodes.some((node) => node.id === id && node.tool === tool && node.agent === agent)
    return validatePlan(after, tools, { trusted: new Set(before.nodes.filter(isSameCall).map(({ id }) => id)) })
  }
  const generated =
    model &&
    (await requestPlan(
      { ...options, model, task: 'revise', capabilities: getPlannerCapabilities(tools, before.agents), request },
      validateRevision,
    ))
  if (generated) return { ...generated, plan: reconnectAnswerNode(before, generated.plan, prompt) }
  const plan = reconnectAnswerNode(before, reviseByRules(before, prompt), prompt)
  options.onStep?.({ rung: 'rules', problems: [] })
  return { plan }
}
