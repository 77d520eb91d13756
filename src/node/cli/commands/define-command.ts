import type { Command, OptionValues } from 'commander'
import { SERVICE_NAMES } from '../../../tools/builtin/services.ts'
import { collectValues, parseOnce } from './value-parsers.ts'

interface CommandDefinition<Args extends unknown[]> {
  usage: string
  description: string
  /** Whether the handler calls the user's tools, only loads them, or ignores them. */
  toolUsage: 'calls' | 'loads' | 'none'
  /** Imports the handler, which returns the exit code. It is called only for the selected command, for a fast start. */
  loadHandler(flags: OptionValues): Promise<(...argumentsAndFlags: Args) => Promise<number>>
}

const TOOL_FLAGS = ['tools', 'mcp', 'knowledge', 'service', 'allowHost', 'secret']

/** Adds a subcommand to `program`, with the flags that every command accepts. */
export function defineCommand<Args extends unknown[]>(
  program: Command,
  { usage, description, toolUsage, loadHandler }: CommandDefinition<Args>,
): Command {
  const command = program.command(usage)
  return command
    .description(description)
    .option('--tools <module>', 'a module whose default export maps names to your tools', parseOnce)
    .option('--mcp <file>', 'a JSON file whose "mcpServers" provide additional tools', parseOnce)
    .option(
      '--knowledge <directory>',
      'the text files that rag_search and save_document use (default: ./knowledge)',
      parseOnce,
    )
    .option('--service <name=url>', `override the URL of a service: ${SERVICE_NAMES.join(', ')}`, collectValues)
    .option('--allow-host <host>', 'allow requests to this private host, such as localhost:8080', collectValues)
    .option('--secret <name=hosts>', 'allow sending the environment variable NAME to these hosts only', collectValues)
    .option('--json', 'print one JSON value')
    .action(async (...argumentsAndFlags: unknown[]) => {
      const flags = command.opts()
      if (toolUsage !== 'calls' && TOOL_FLAGS.some((flag) => flag in flags))
        await (await import('../inputs/unused-flags.ts')).validateUnusedFlags(flags, toolUsage === 'loads')
      const handleCommand = await loadHandler(flags)
      process.exitCode = await handleCommand(...(argumentsAndFlags as Args))
    })
}
