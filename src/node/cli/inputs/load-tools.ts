import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { getErrorMessage } from '../../../runtime/thrown.ts'
import { toToolDefinitions, type Tools } from '../../../runtime/tool.ts'
import { CommandError } from '../terminal/command-error.ts'
import type { AccessFlags } from './access-flags.ts'
import type { BuiltinToolFlags } from './builtin-tool-flags.ts'
import type { ModelFlags } from './model-flags.ts'

export interface CommonFlags extends AccessFlags, BuiltinToolFlags, ModelFlags {
  tools?: string
  mcp?: string
  json?: boolean
}

export async function loadTools({ tools: module, mcp }: CommonFlags): Promise<Tools> {
  const moduleTools = await importToolModule(module)
  return mcp === undefined
    ? moduleTools
    : { ...(await (await import('./mcp-file.ts')).startMcpServers(mcp)).tools, ...moduleTools }
}

async function importToolModule(module: string | undefined): Promise<Tools> {
  if (module === undefined) return {}
  try {
    const { default: tools } = (await import(pathToFileURL(resolve(module)).href)) as { default?: Tools }
    if (typeof tools !== 'object' || tools === null)
      throw new Error('its default export must be an object of tools by name.')
    toToolDefinitions(tools)
    return tools
  } catch (error) {
    throw new CommandError(
      `Cannot load the tools in ${module}: ${getErrorMessage(error).replace(/ imported from .*/, '')}`,
    )
  }
}
