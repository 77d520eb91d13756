import type { Command } from 'commander'
import { CommandError } from '../terminal/command-error.ts'
import { defineCommand } from './define-command.ts'
import { addDecisionOptions, addOutputOptions, addPageOption } from './shared-options.ts'
import { addTemporalOptions, addWatchOptions } from './temporal-options.ts'
import { assertTemporalSdkInstalled } from './temporal-sdk.ts'

export function registerAttachCommand(program: Command): void {
  const command = defineCommand(program, {
    usage: 'attach <id>',
    description: 'watch, answer or stop a run on Temporal',
    toolUsage: 'calls',
    async loadHandler() {
      assertTemporalSdkInstalled()
      return (await import('../temporal/attach.ts' as string)).handleAttachCommand
    },
  })
  addPageOption(command)
  addTemporalOptions(command)
  addWatchOptions(command)
  addDecisionOptions(command)
  command
    .option('--note <text>', 'a note for --approve or --reject')
    .option('--stop', 'cancel the unsettled nodes, and end the run')
  addOutputOptions(command)
  command.hook('preAction', () => {
    const flags = command.opts()
    if ('note' in flags && !flags.approve && !flags.reject)
      throw new CommandError('--note needs --approve or --reject.')
  })
}
