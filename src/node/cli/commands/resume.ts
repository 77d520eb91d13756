import type { Command } from 'commander'
import { defineCommand } from './define-command.ts'
import { addDecisionOptions, addModelOptions, addPageOption } from './shared-options.ts'

export function registerResumeCommand(program: Command): void {
  const command = defineCommand(program, {
    usage: 'resume <run>',
    description: 'resume an interrupted or paused run',
    toolUsage: 'calls',
    loadHandler: async () => (await import('../handlers/resume.ts')).handleResumeCommand,
  })
  addModelOptions(command)
  addPageOption(command)
  addDecisionOptions(command)
}
