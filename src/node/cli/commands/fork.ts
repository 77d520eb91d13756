import type { Command } from 'commander'
import { defineCommand } from './define-command.ts'
import { addModelOptions, addOutputOptions, addPageOption } from './shared-options.ts'
import { collectValues, parseMilliseconds, parseOnce } from './value-parsers.ts'

export function registerForkCommand(program: Command): void {
  const command = defineCommand(program, {
    usage: 'fork <run>',
    description: 'rerun part of a saved run, and reuse the other results',
    toolUsage: 'calls',
    loadHandler: async () => (await import('../handlers/fork.ts')).handleForkCommand,
  })
  addModelOptions(command)
  addPageOption(command)
  command
    .option('--from <id>', 'rerun this node and its descendants', parseOnce)
    .option('--at <ms>', 'reuse only the nodes that had finished by this time', parseMilliseconds)
    .option('--plan <file>', 'an edited plan', parseOnce)
    .option('--set <id=json>', "pin a node's output", collectValues)
    .option('--yes', 'repeat side effects without a prompt')
    .option('--repeat <id>', "repeat this node's side effect", collectValues)
    .option('--reuse <id>', 'reuse the result of a side effect instead of repeating it', collectValues)
    .option('--simulate-call <id>', 'simulate the result of a side effect instead of repeating it', collectValues)
  addOutputOptions(command)
}
