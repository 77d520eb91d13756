import type { Command } from 'commander'
import { defineCommand } from './define-command.ts'

export function registerSchemaCommand(program: Command): void {
  defineCommand(program, {
    usage: 'schema',
    description: "print the plan's JSON Schema, for editors",
    toolUsage: 'none',
    loadHandler: async () => (await import('../handlers/schema.ts')).handleSchemaCommand,
  })
}
