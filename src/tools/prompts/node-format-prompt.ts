import { NODE_TYPE_DESCRIPTORS } from '../../plan/node-types/registry.ts'

const TYPE_USAGES = NODE_TYPE_DESCRIPTORS.flatMap(({ planner }) => planner?.usage ?? [])

/** The prompt section that describes the node format to a model. */
export const NODE_FORMAT_PROMPT: string = `A node is a JSON object:
- "id": a short unique name of letters, digits and _. Never input, meta, item, index or previous.
- "name": a few words for people, in the user's language.
- ${TYPE_USAGES.join(' ')}
- "depends_on": the ids that must finish first. Nodes that need nothing from each other run in parallel, so list only real needs.
- In params, "{{ $.id }}" or "{{ $.id.field }}" stands for that node's output. A think gives plain text, which has no fields. It is also shown the outputs of its depends_on.
Optional:
- "condition": "$.id.field > 30" skips the node, and all that depends on it, unless it holds. List such a node under "soft_depends_on" to run either way.
- "race_group": nodes with the same value race, and the first success wins. Use it only for alternatives.
- "for_each": "$.id.list" runs the node once for each item, which it reads as "{{ $.item }}".
- "retry": { "max_attempts": 3 }, "timeout": "30s", "fallback": { "value": ... }, "on_failure": "continue".`
