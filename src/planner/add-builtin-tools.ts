import type { ResumeOptions } from '../runtime/run.ts'
import type { Replanner } from '../runtime/tool.ts'
import { createAllTools, type BuiltinToolOptions } from '../tools/builtins.ts'

/** Returns `options` with the built-in tools, and with a replanner that uses `options.model`. */
export function addBuiltinTools<Options extends ResumeOptions & BuiltinToolOptions>(options: Options): Options {
  const { model } = options
  const tools = createAllTools(options)
  const modelReplanner: Replanner | undefined =
    model && (async (...args) => (await import('./replan.ts')).replanWithModel(model, tools, ...args))
  return { ...options, tools, defaultModel: model?.model, replan: options.replan ?? modelReplanner }
}
