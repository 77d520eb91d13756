import type { Json } from '../plan/values/json.ts'
import { toFailure, getErrorMessage, type CallFailure } from './thrown.ts'
import { ToolError, type ToolContext, type ToolDefinition } from './tool.ts'
import { validateParams } from './validate.ts'

/** Validates `params` and calls the tool `name`. Returns the tool's return value, which may be a promise. */
export function invokeTool(
  tools: ReadonlyMap<string, ToolDefinition>,
  name: string,
  params: Json,
  context: ToolContext,
): unknown {
  const tool = tools.get(name)
  if (!tool || tool.unavailable)
    throw new ToolError(tool?.unavailable ?? `There is no tool "${name}".`, { permanent: true, noEffect: true })
  if (!tool.params) return tool.run(params, context)
  return validateParams(tool.params, params).then((validParams) => tool.run(validParams, context), rethrowWithNoEffect)
}

function rethrowWithNoEffect(thrown: unknown): never {
  const { error, permanent } = toFailure(thrown)
  throw new ToolError(error, { permanent, noEffect: true })
}

export function createInvalidOutputFailure(tool: string, error: unknown): CallFailure {
  return { error: `Invalid output from "${tool}": ${getErrorMessage(error)}.`, permanent: true }
}
