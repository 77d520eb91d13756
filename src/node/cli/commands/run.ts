import type { Command } from 'commander'
import { defineCommand } from './define-command.ts'
import { addModelOptions, addOutputOptions, addPageOption } from './shared-options.ts'
import { addTemporalOptions, addWatchOptions, usesTemporal } from './temporal-options.ts'
import { assertTemporalSdkInstalled } from './temporal-sdk.ts'
import { parseInteger, parseOnce } from './value-parsers.ts'

export function registerRunCommand(program: Command): void {
  const command = defineCommand(program, {
    usage: 'run <file>',
    description: 'run a plan',
    toolUsage: 'calls',
    async loadHandler(flags) {
      if (!usesTemporal(flags)) return (await import('../handlers/run.ts')).handleRunCommand
      assertTemporalSdkInstalled()
      return (await import('../temporal/run.ts' as string)).handleTemporalRunCommand
    },
  })
  addModelOptions(command)
  addPageOption(command)
  command
    .option('--simulate', 'run on a virtual clock, and make no calls')
    .option('--seed <n>', 'the random seed', parseInteger)
    .option('--input <json>', "override the plan's input", parseOnce)
  addOutputOptions(command)
  addTemporalOptions(command)
  addWatchOptions(command)
  command
    .option('--task-queue <name>', "the workers' task queue (default: dagscope)")
    .option('--id <id>', 'the workflow id on Temporal; a duplicate is rejected')
}
