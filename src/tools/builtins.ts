import type { ModelSettings } from '../models/settings.ts'
import { getChild, isObject, type JsonObject } from '../plan/values/json.ts'
import { getErrorMessage } from '../runtime/thrown.ts'
import { ToolError, type ToolDefinition, type Tools } from '../runtime/tool.ts'
import { resolveWebClient, type WebClientOptions } from '../security/web-client.ts'
import { memoryKnowledge, type KnowledgeStore } from './builtin/knowledge/store.ts'
import { BUILTIN_TOOLS, IMPLEMENTATION_LOADERS } from './builtin/registry.ts'
import type { Services } from './builtin/services.ts'
import type { BuiltinEnvironment, BuiltinImplementation, BuiltinTool } from './builtin/shared/builtin-tool.ts'

export interface KeylessOptions {
  /** URL overrides for the services that the built-in tools call. */
  services?: Services | undefined
  /** The document store of `rag_search` and `save_document`. The default is in memory, for the duration of the run. */
  knowledge?: KnowledgeStore | undefined
}

export interface BuiltinToolOptions extends WebClientOptions, KeylessOptions {
  /** The model for `think`, sub-agents and `on_failure: replan`. */
  model?: ModelSettings | undefined
}

/** Merges the built-in tools with `options.tools`. A user's tool overrides the built-in tool of the same name. */
export function createAllTools(options: BuiltinToolOptions & { tools?: Tools | undefined }): Tools {
  const { tools, model, services = {}, knowledge = memoryKnowledge() } = options
  const web = resolveWebClient(options)
  const environment: BuiltinEnvironment = { web, serviceUrls: services, knowledge, model, getTools: () => allTools }
  const builtinTools = Object.fromEntries(BUILTIN_TOOLS.map((tool) => [tool.name, bindTool(tool, environment)]))
  const allTools: Tools = { ...builtinTools, ...tools }
  return allTools
}

function bindTool(tool: BuiltinTool, environment: BuiltinEnvironment): ToolDefinition {
  const defaultParams = getDefaultParams(tool.params)
  let implementation: BuiltinImplementation | undefined
  return {
    description: tool.description,
    params: tool.params,
    idempotent: tool.idempotent,
    unavailable: tool.getUnavailableReason?.(environment),
    async run(params, call) {
      implementation ??= await loadImplementation(tool.name)
      call.signal.throwIfAborted()
      return implementation({ ...defaultParams, ...params } as never, { ...environment, tool, call })
    },
  }
}

function getDefaultParams({ properties }: JsonObject): JsonObject {
  const defaults = Object.entries(isObject(properties) ? properties : {}).map(
    ([name, schema]) => [name, getChild(schema, 'default')] as const,
  )
  return Object.fromEntries(defaults.filter(([, value]) => value !== undefined)) as JsonObject
}

/** In the page, this is a network request, which fails if the page's server has stopped. */
async function loadImplementation(name: string): Promise<BuiltinImplementation> {
  try {
    return await IMPLEMENTATION_LOADERS[name]!()
  } catch (error) {
    throw new ToolError(`Cannot load the built-in tool "${name}": ${getErrorMessage(error)}`, { noEffect: true })
  }
}
