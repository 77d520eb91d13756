import { stripReasoning } from '../formats/shared/model-reply.ts'
import type { ToolCatalog } from '../tools/prompts/tool-catalog.ts'
import { requestModelReply } from '../models/client.ts'
import { splitClauses } from './clauses.ts'
import { FOLLOW_UP_PATTERN, KNOWLEDGE_BASE_PATTERN, GREETING_PATTERN } from './keywords.ts'
import { prependHistory, type PlanMode, type PlannerOptions } from './request.ts'
import { planByRules } from './rules.ts'
import type { Message } from '../plan/messages/message.ts'

const MODE_DESCRIPTIONS: Record<PlanMode, string> = {
  chat: 'it can be answered from general knowledge or from the conversation, with no tool',
  tool: 'one call to one tool is enough',
  retrieval: "it asks about the user's own documents or notes",
  plan: 'it takes several steps, tools or agents',
  revise: 'it asks to add to or change the plan that was just made',
}

/**
 * Selects the mode by keywords if `prompt` is unambiguous, which saves a model call. Otherwise it uses the model, or
 * the keyword rules if there is none.
 */
export async function selectMode(
  prompt: string,
  tools: ToolCatalog,
  options: PlannerOptions<Message>,
): Promise<PlanMode> {
  const { model, current, history, signal, report } = options
  if (current && FOLLOW_UP_PATTERN.test(prompt)) return 'revise'
  if (GREETING_PATTERN.test(prompt)) return 'chat'
  const { nodes } = planByRules(prompt)
  const lookups = new Set(nodes.filter(({ tool }) => tool).map(({ id, race_group }) => race_group ?? id))
  if (splitClauses(prompt).length > 1 || lookups.size > 1) return 'plan'
  if (KNOWLEDGE_BASE_PATTERN.test(prompt)) return 'retrieval'
  if (!model) return nodes.length === 1 && lookups.size === 0 ? 'chat' : nodes.length > 2 ? 'plan' : 'tool'

  const modes = (Object.keys(MODE_DESCRIPTIONS) as PlanMode[]).filter(
    (mode) => mode !== 'revise' || (current && history?.length),
  )
  const { text } = await requestModelReply(model, {
    system: `Sort the user's request. Reply with only JSON: { "mode": "..." }. The modes:
${modes.map((mode) => `- ${mode}: ${MODE_DESCRIPTIONS[mode]}`).join('\n')}
The tools: ${tools.map(({ name }) => name).join(', ')}.`,
    messages: [{ role: 'user', content: prependHistory(prompt, history) }],
    schema: {
      type: 'object',
      required: ['mode'],
      additionalProperties: false,
      properties: { mode: { type: 'string', enum: modes } },
    },
    maxLength: 20_000,
    signal,
    report,
  })
  const replyMode = /"mode"\s*:\s*"(\w+)"|^\W*(\w+)\W*$/.exec(stripReasoning(text))?.slice(1).join('')
  // Default to `plan`, the most general mode.
  return modes.find((mode) => mode === replyMode) ?? 'plan'
}
