import type { Problem } from '../../../plan/problem.ts'

export const EXIT_CODES = { ok: 0, failed: 1, invalid: 2, paused: 3, interrupted: 130 } as const

/** An expected CLI error. Its `message` is printed without a stack trace, and the process exits with `exitCode`. */
export class CommandError extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT_CODES.invalid,
    readonly problems?: readonly Problem[],
  ) {
    super(message)
  }
}

const FILE_ERROR_MESSAGES: Record<string, string> = {
  ENOENT: 'no such file or directory',
  EISDIR: 'it is a directory',
  EACCES: 'permission denied',
  ENOSPC: 'the disk is full',
  EEXIST: 'it already exists. Choose another name, or add --force to overwrite it',
}

export function createFileError(operation: string, file: string, error: unknown): CommandError {
  if (error instanceof CommandError) return error
  const { code = '', message } = error as NodeJS.ErrnoException
  return new CommandError(`Cannot ${operation} ${file}: ${FILE_ERROR_MESSAGES[code] ?? message}.`)
}

export async function withWriteError<T>(file: string, operation: () => T | Promise<T>): Promise<T> {
  try {
    return await operation()
  } catch (error) {
    throw createFileError('write', file, error)
  }
}
