import { readPlan } from '../formats/plan/plan-file.ts'
import { listAllSpecs } from '../plan/check.ts'
import type { Graph } from '../plan/graph.ts'
import { describeProblem, isError, type Problem } from '../plan/problem.ts'
import type { Plan } from '../plan/schema.ts'
import { findClosestName, createSuggestion } from '../plan/values/suggestions.ts'
import { getParamFields, type ToolCatalog } from '../tools/prompts/tool-catalog.ts'
import { describeUnknownTool, removeUnknownToolNodes } from './unknown-tools.ts'
import type { ReplyValidator } from './fallback-chain.ts'
import type { Message } from '../plan/messages/message.ts'
import { createPlannerMessage } from './planner-messages.ts'

export interface ValidPlan {
  plan: Plan
  /** The changes that the importer made. */
  changes: Message[]
  /** Messages about the unknown tools and agents, and the nodes that were removed with them. */
  leftOut: Message[]
}

interface ValidationOptions {
  /** Ids of the user's nodes, which are not checked for unknown tools or params. */
  trusted?: ReadonlySet<string>
  /** Names outside the plan that its nodes may reference. */
  externalNames?: readonly string[]
}

/** Validates a model's `draft`, and removes the nodes that use unknown tools or agents. */
export function validatePlan(
  draft: unknown,
  tools: ToolCatalog,
  { trusted = new Set(), externalNames = [] }: ValidationOptions = {},
): ReturnType<ReplyValidator<ValidPlan>> {
  const names = ['think', ...tools.map(({ name }) => name)]
  const isModelGenerated = (id: string | null): boolean => !trusted.has(id?.split('/')[0] ?? '')
  const parsed = readPlan(draft, { tools: names })
  const isExternalReference = ({ code, fixes }: Problem): boolean =>
    code === 'unknown_dependency' && fixes.some((fix) => fix.kind === 'drop_edge' && externalNames.includes(fix.from))
  const errors = parsed.problems.filter((problem) => isError(problem) && !isExternalReference(problem))
  if (errors.length) return { problems: errors.map(describeProblem) }
  if (parsed.plan.nodes.length === 0) return { problems: [createPlannerMessage('planning.emptyPlan')] }

  const unknownToolProblems = parsed.problems.filter(
    ({ code, node }) => code === 'unknown_tool' && isModelGenerated(node),
  )
  const { nodes, notes } = removeUnknownToolNodes({ ...parsed, problems: unknownToolProblems })
  const pruned = unknownToolProblems.length ? readPlan({ ...parsed.plan, nodes }) : parsed
  // Retry if the removal leaves an invalid plan, or only `think` nodes.
  if (unknownToolProblems.length && (pruned.problems.some(isError) || nodes.every(({ type }) => type === 'think')))
    return { problems: unknownToolProblems.map(describeUnknownTool) }
  const problems = findParamErrors(pruned.graph, tools, isModelGenerated)
  return problems.length ? { problems } : { result: { plan: pruned.plan, changes: parsed.changes, leftOut: notes } }
}

/** Checks only param names, since a value may be a reference. */
function findParamErrors(graph: Graph, tools: ToolCatalog, shouldCheck: (id: string | null) => boolean): Message[] {
  const byName = new Map(tools.map((tool) => [tool.name, tool]))
  return listAllSpecs(graph).flatMap(({ source: { tool = '', params = {} }, location }) => {
    const node = location.node!
    if (!byName.has(tool) || !shouldCheck(node)) return []
    const { fields, required, closed } = getParamFields(byName.get(tool)!)
    const paramNames = fields.map(([name]) => name)
    return [
      ...required
        .filter((name) => !Object.hasOwn(params, name as string))
        .map((param) => createPlannerMessage('planning.missingParam', { node, tool, param: param as string })),
      ...Object.keys(params)
        .filter((name) => closed && !paramNames.includes(name))
        .map((param) =>
          createPlannerMessage('planning.unknownParam', {
            node,
            tool,
            param,
            suggestion: createSuggestion(findClosestName(param, paramNames)),
          }),
        ),
    ]
  })
}
