import { Command } from 'commander'
import packageJson from '../../../package.json' with { type: 'json' }
import { registerAttachCommand } from './commands/attach.ts'
import { registerCheckCommand } from './commands/check.ts'
import { registerConvertCommand } from './commands/convert.ts'
import { registerDiffCommand } from './commands/diff.ts'
import { registerForkCommand } from './commands/fork.ts'
import { registerOpenCommand } from './commands/open.ts'
import { registerPlanCommand } from './commands/plan.ts'
import { registerReplayCommand } from './commands/replay.ts'
import { registerResumeCommand } from './commands/resume.ts'
import { registerRunCommand } from './commands/run.ts'
import { registerSchemaCommand } from './commands/schema.ts'
import { registerSimulateCommand } from './commands/simulate.ts'
import { registerWhyCommand } from './commands/why.ts'
import { registerWorkerCommand } from './commands/worker.ts'
import { writeStdout } from './terminal/output.ts'

/** In the order of `--help`. */
const COMMAND_REGISTRATIONS = [
  registerOpenCommand,
  registerCheckCommand,
  registerRunCommand,
  registerReplayCommand,
  registerResumeCommand,
  registerAttachCommand,
  registerWorkerCommand,
  registerForkCommand,
  registerWhyCommand,
  registerDiffCommand,
  registerSimulateCommand,
  registerPlanCommand,
  registerConvertCommand,
  registerSchemaCommand,
]

export function createProgram(): Command {
  const program = new Command('dagscope')
    .description(packageJson.description)
    .version(packageJson.version)
    .exitOverride()
    .showHelpAfterError('Add --help to see the usage.')
    .configureOutput({ writeOut: writeStdout })
  for (const registerCommand of COMMAND_REGISTRATIONS) registerCommand(program)
  return program
}
