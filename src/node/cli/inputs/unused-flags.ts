import { parseAccessFlags } from './access-flags.ts'
import { parseBuiltinToolFlags } from './builtin-tool-flags.ts'
import { loadTools, type CommonFlags } from './load-tools.ts'

/**
 * Validates the tool and access flags of a command that makes no calls, without starting an MCP server. Every command
 * accepts them, so that a script can pass one set to all. `loadsTools` is true if the command loads the tools itself.
 */
export async function validateUnusedFlags(flags: CommonFlags, loadsTools: boolean): Promise<void> {
  parseAccessFlags(flags)
  parseBuiltinToolFlags(flags, {})
  if (loadsTools) return
  await loadTools({ tools: flags.tools })
  if (flags.mcp !== undefined) await (await import('./mcp-file.ts')).validateMcpFile(flags.mcp)
}
