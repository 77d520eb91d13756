import type { Command } from 'commander'
import { defineCommand } from './define-command.ts'
import { parseMilliseconds } from './value-parsers.ts'

export function registerReplayCommand(program: Command): void {
  const command = defineCommand(program, {
    usage: 'replay <run>',
    description: "print a saved run's state, without making calls",
    toolUsage: 'none',
    loadHandler: async () => (await import('../handlers/replay.ts')).handleReplayCommand,
  })
  command.option('--at <ms>', 'print the state at this time instead of at the end', parseMilliseconds)
}
