import type { Command } from 'commander'
import { defineCommand } from './define-command.ts'
import { addModelOptions } from './shared-options.ts'
import { createNumberParser } from './value-parsers.ts'

export function registerOpenCommand(program: Command): void {
  const command = defineCommand(program, {
    usage: 'open [file]',
    description: 'serve the page, optionally with a plan or a run loaded',
    toolUsage: 'calls',
    loadHandler: async () => (await import('../handlers/open.ts')).handleOpenCommand,
  })
  addModelOptions(command)
  command
    .option('--port <n>', 'the port on 127.0.0.1', createNumberParser(/^\d+$/, 'a port number', 65_535))
    .option('--no-browser', 'print the URL without opening a browser')
}
