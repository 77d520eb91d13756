import type { Command } from 'commander'
import { defineCommand } from './define-command.ts'
import { addModelOptions } from './shared-options.ts'
import { addTemporalOptions } from './temporal-options.ts'
import { assertTemporalSdkInstalled } from './temporal-sdk.ts'
import { createRangeParser } from './value-parsers.ts'

export function registerWorkerCommand(program: Command): void {
  const command = defineCommand(program, {
    usage: 'worker',
    description: 'start a worker that executes runs on Temporal',
    toolUsage: 'calls',
    async loadHandler() {
      assertTemporalSdkInstalled()
      return (await import('../temporal/worker.ts' as string)).handleWorkerCommand
    },
  })
  addModelOptions(command)
  addTemporalOptions(command)
  command
    .option('--task-queue <name>', 'the task queue to poll (default: dagscope)')
    .option('--slots <n>', 'the maximum number of concurrent calls', createRangeParser(1, 10_000), 100)
    .option('--grace <s>', 'the seconds that calls have to finish at shutdown', createRangeParser(0, 86_400), 25)
    .option(
      '--heartbeat-timeout <s>',
      'the seconds without a heartbeat after which a call counts as interrupted',
      createRangeParser(3, 86_400),
      30,
    )
}
