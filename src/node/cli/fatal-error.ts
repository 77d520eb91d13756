import { CommanderError } from 'commander'
import { getErrorMessage } from '../../runtime/thrown.ts'
import { CommandError, EXIT_CODES } from './terminal/command-error.ts'
import { printJson, printWarning, toProblemJson } from './terminal/output.ts'

/** Errors that are thrown before any node runs. They are matched by name, to avoid importing their modules eagerly. */
const INVALID_INPUT_ERROR_NAMES = new Set(['PlanError', 'RunNotStartedError'])

/** Prints `error` and sets the exit code. If `isJsonOutput` is true, also prints it as JSON on standard output. */
export function reportFatalError(error: unknown, isJsonOutput: boolean): void {
  const exitCode = getExitCode(error)
  const message = getErrorMessage(error)
  const problems = error instanceof CommandError ? error.problems : undefined
  process.exitCode = exitCode
  // Commander prints its own errors.
  if (!(error instanceof CommanderError)) printWarning(message)
  if (isJsonOutput && exitCode)
    printJson({ error: message, ...(problems && { valid: false, problems: problems.map(toProblemJson) }) })
}

function getExitCode(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode && EXIT_CODES.invalid
  if (error instanceof CommandError) return error.exitCode
  return INVALID_INPUT_ERROR_NAMES.has((error as Error).name) ? EXIT_CODES.invalid : EXIT_CODES.failed
}

/** Rejects on an error that belongs to no call, such as a tool's unhandled rejection or a throw in its timer. */
export function rejectOnUncaughtException(): Promise<never> {
  return new Promise((_, reject) =>
    process.on('uncaughtException', (error) => {
      const location = /^ +at .*?((?:file:|\/).*:\d+):\d+/m.exec(error?.stack ?? '')?.[1]
      reject(
        new Error(`Uncaught error outside any call${location ? `, at ${location}` : ''}: ${getErrorMessage(error)}`),
      )
    }),
  )
}
