import { rejectOnUncaughtException, reportFatalError } from './fatal-error.ts'
import { createProgram } from './program.ts'
import { EXIT_CODES } from './terminal/command-error.ts'
import { runExitHandlers } from './terminal/exit-handlers.ts'
import { printWarning, reserveStdout, writeStdout } from './terminal/output.ts'

const cliArgs = process.argv.slice(2)
const isJsonOutput = cliArgs.includes('--json')
let hasStdoutFailed = false

if (isJsonOutput) reserveStdout()
// A consumer such as `head` may close the pipe early. `EPIPE` must not abort the run.
process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  if (code === 'EPIPE' || hasStdoutFailed) return
  hasStdoutFailed = true
  printWarning(`Cannot write to standard output: ${message}.`)
})
process.stderr.on('error', () => {})

const hasCommandName = cliArgs.length > 0 && !/^--(?!help|version)/.test(cliArgs[0]!)
await Promise.race([
  rejectOnUncaughtException(),
  createProgram().parseAsync(hasCommandName ? cliArgs : ['open', ...cliArgs], { from: 'user' }),
]).catch((error: unknown) => reportFatalError(error, isJsonOutput))
await runExitHandlers()

// Exit explicitly, so that a tool that ignores its abort signal cannot keep the process alive.
await new Promise<void>((resolve) => writeStdout('', () => setImmediate(resolve)))
process.stderr.write('', () => process.exit(hasStdoutFailed ? EXIT_CODES.failed : process.exitCode))
