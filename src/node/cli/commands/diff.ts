import type { Command } from 'commander'
import { defineCommand } from './define-command.ts'

export function registerDiffCommand(program: Command): void {
  defineCommand(program, {
    usage: 'diff <run> <other>',
    description: 'compare two runs',
    toolUsage: 'none',
    loadHandler: async () => (await import('../handlers/diff.ts')).handleDiffCommand,
  })
}
