import type { Command } from 'commander'
import { defineCommand } from './define-command.ts'

export function registerWhyCommand(program: Command): void {
  defineCommand(program, {
    usage: 'why <run> <id>',
    description: "explain a node's outcome and start time",
    toolUsage: 'none',
    loadHandler: async () => (await import('../handlers/why.ts')).handleWhyCommand,
  })
}
