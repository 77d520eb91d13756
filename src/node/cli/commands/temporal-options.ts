import { Option, type Command, type OptionValues } from 'commander'
import { findFirstFlag } from '../inputs/find-flag.ts'
import { CommandError } from '../terminal/command-error.ts'

export function addTemporalOptions(command: Command): void {
  command
    .addOption(new Option('--temporal <address>', "the Temporal server's host and port").conflicts('simulate'))
    .option('--namespace <name>', 'the Temporal namespace')
    .option(
      '--store <path>',
      'storage for large payloads: a shared directory, or a module that exports a storage driver',
    )
}

export function addWatchOptions(command: Command): void {
  command
    .addOption(new Option('--detach', "print the run's id and exit").conflicts(['out', 'page', 'wait']))
    .option('--wait', "stay attached while the run waits for another client's answer")
}

/**
 * Returns whether `--temporal` is set. Throws if a Temporal-only flag is set without it, to prevent an unintended local
 * run.
 */
export function usesTemporal(flags: OptionValues): boolean {
  if ('temporal' in flags) return true
  const temporalOnlyFlag = findFirstFlag(['namespace', 'store', 'taskQueue', 'id', 'detach', 'wait'], flags)
  if (temporalOnlyFlag)
    throw new CommandError(`${temporalOnlyFlag} applies only to a run on Temporal. Add --temporal ADDRESS.`)
  return false
}
