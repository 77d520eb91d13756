import type { Command } from 'commander'
import { defineCommand } from './define-command.ts'

export function registerCheckCommand(program: Command): void {
  defineCommand(program, {
    usage: 'check <file>',
    description: 'list every problem in a plan',
    toolUsage: 'loads',
    loadHandler: async () => (await import('../handlers/check.ts')).handleCheckCommand,
  })
}
