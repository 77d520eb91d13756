import { isObject, type Json, type JsonObject } from '../plan/values/json.ts'
import type { Plan } from '../plan/schema.ts'
import { toText } from '../plan/expressions/template.ts'
import { importNodes } from '../runtime/call-context.ts'
import type { Replanner, ReplanRequest, Tools } from '../runtime/tool.ts'
import { createToolCatalog } from '../tools/prompts/tool-catalog.ts'
import type { ModelSettings } from '../models/settings.ts'
import { getPlannerCapabilities } from './instructions.ts'
import { validatePlan } from './validate-plan.ts'
import { requestPlan } from './fallback-chain.ts'
import { getEnglishText, type Message } from '../plan/messages/message.ts'
import { createPlannerMessage } from './planner-messages.ts'

const MAX_RESULT_LENGTH = 2000

/** Requests nodes from `model` to replace those that a failure blocks. There is no fallback to keyword rules. */
export async function replanWithModel(
  model: ModelSettings,
  tools: Tools,
  request: ReplanRequest,
  context: Parameters<Replanner>[1],
): Promise<readonly Json[]> {
  const { agents, outside } = request
  const capabilities = getPlannerCapabilities(createToolCatalog(tools), agents as Plan['agents'])
  const placeholders = createPlaceholderNodes(request)
  let problems: Message[] = []
  const nodes = await requestPlan(
    {
      model,
      task: 'replan',
      capabilities,
      request: formatReplanPrompt(request),
      ...context,
      onStep: (step) => (problems = step.problems),
    },
    (reply) => {
      const replyNodes = importNodes(reply) as JsonObject[]
      if (replyNodes.length === 0) return { problems: [createPlannerMessage('planning.emptyReply')] }
      const invalidDependent = replyNodes.find(
        ({ depends_on: hard }) => Array.isArray(hard) && hard.includes(request.failed.id),
      )
      if (invalidDependent)
        return {
          problems: [
            createPlannerMessage('planning.failedDependency', {
              id: String(invalidDependent.id),
              failed: String(request.failed.id),
            }),
          ],
        }
      const remainingPlaceholders = placeholders.filter(({ id }) => !replyNodes.some((node) => node.race_group === id))
      const validation = validatePlan(
        { agents, nodes: [...remainingPlaceholders, ...replyNodes] },
        capabilities.tools,
        {
          externalNames: Object.keys(outside),
        },
      )
      if ('problems' in validation) return validation
      return validation.result.leftOut.length ? { problems: validation.result.leftOut } : { result: replyNodes }
    },
  )
  if (!nodes)
    throw new Error(`The model returned no valid nodes in two attempts. ${problems.map(getEnglishText).join(' ')}`)
  return nodes
}

/**
 * Returns a placeholder for each node that the reply may reference, so that the reply can be validated in isolation.
 */
function createPlaceholderNodes({ failed, results, held }: ReplanRequest): JsonObject[] {
  const dependencyIds = held.flatMap(
    ({ depends_on = [], soft_depends_on = [] }) => [depends_on, soft_depends_on].flat() as string[],
  )
  const ids = new Set([String(failed.id), ...Object.keys(results), ...dependencyIds])
  for (const { id } of held) ids.delete(String(id))
  return [...ids].map((id) => ({ id, type: 'aggregate' }))
}

function formatReplanPrompt({ goal, failed, error, results, held, outside }: ReplanRequest): string {
  const formatJson = (value: Json): string =>
    JSON.stringify(value, (key, field: Json) => (key === 'simulate' && isObject(field) ? undefined : field))
  const finished = Object.entries({ ...outside, ...results }).map(
    ([id, value]) => `- ${id}: ${toText(value).slice(0, MAX_RESULT_LENGTH).toWellFormed()}`,
  )
  return [
    `The goal: ${goal ?? '(none is stated)'}`,
    `The node that failed: ${formatJson(failed)}`,
    `Its error: ${error}`,
    `The finished nodes and their results:\n${finished.join('\n') || '(none)'}`,
    `The held nodes: ${formatJson(held)}`,
  ].join('\n\n')
}
