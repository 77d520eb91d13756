import type { Command } from 'commander'
import { DEFAULT_FORECAST_RUNS, MAX_FORECAST_RUNS } from '../../../analysis/forecast/limits.ts'
import { defineCommand } from './define-command.ts'
import { createNumberParser, parseInteger, parseOnce } from './value-parsers.ts'

export function registerSimulateCommand(program: Command): void {
  const command = defineCommand(program, {
    usage: 'simulate <file>',
    description: 'simulate a plan many times, and print statistics',
    toolUsage: 'loads',
    loadHandler: async () => (await import('../handlers/simulate.ts')).handleSimulateCommand,
  })
  command
    .option(
      '--runs <n>',
      'the number of runs',
      createNumberParser(/^[1-9]\d*$/, `an integer from 1 to ${MAX_FORECAST_RUNS}`, MAX_FORECAST_RUNS),
      DEFAULT_FORECAST_RUNS,
    )
    .option('--seed <n>', "the seed from which each run's seed is derived", parseInteger)
    .option('--input <json>', "override the plan's input", parseOnce)
}
