import * as z from 'zod'
import { getOwn } from '../values/json.ts'

/** Matches the ids that an agent generates for its steps. */
export const AGENT_STEP_ID_PATTERN: RegExp = /^(thought|action)_\d+$/

export const agentSchema = z.strictObject({
  description: z.string().optional(),
  instructions: z.string().optional(),
  tools: z.array(z.string()).optional(),
  max_steps: z.int().min(1).optional(),
  model: z.string().optional(),
})

export type AgentDefinition = z.infer<typeof agentSchema>
export type AgentDefinitions = Readonly<Record<string, AgentDefinition>>

export const BUILT_IN_AGENTS: AgentDefinitions = {
  research_agent: {
    description: 'Looks a question up on the web and in the knowledge base, and reports findings with their sources.',
    instructions:
      'You are a researcher. Search, read what looks best, and report what you found with the address or title of each source. Say what you could not find.',
    tools: ['search_web', 'fetch_page', 'rag_search'],
  },
  writer_agent: {
    description: 'Writes a text from the results that it depends on.',
    instructions:
      'You are a writer. Write the text that is asked for, in the language of the request, from the material that you are given. Invent no facts.',
  },
  review_agent: {
    description: 'Checks a text for errors and unsupported claims, and gives a corrected version.',
    instructions:
      'You are a reviewer. List the errors and unsupported claims in the text that you are given, looking up those that you doubt. Then give the corrected text.',
    tools: ['search_web', 'rag_search'],
    max_steps: 4,
  },
  doc_agent: {
    description: 'Files a text in the knowledge base under a good title.',
    instructions:
      'You keep a knowledge base. Save the text that you are given, whole, under a short title. Then say what you saved.',
    tools: ['rag_search', 'save_document'],
    max_steps: 4,
  },
}

/** Returns the agent called `name`. An entry in `agents` overrides a built-in agent. */
export function findAgent(name: string, agents: AgentDefinitions | undefined): AgentDefinition | undefined {
  return getOwn(agents, name) ?? getOwn(BUILT_IN_AGENTS, name)
}
