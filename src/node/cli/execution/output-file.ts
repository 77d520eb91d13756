import { openSync, statSync } from 'node:fs'
import { lockRunFile } from '../../store/run-file-lock.ts'
import { parseEntrySelector } from '../inputs/input-files.ts'
import type { CommonFlags } from '../inputs/load-tools.ts'
import { CommandError, withWriteError } from '../terminal/command-error.ts'

export interface OutputFlags extends CommonFlags {
  out?: string
  force?: boolean
}

export async function openOutputFile(
  { out, force }: OutputFlags,
  inputs: Record<string, string | undefined>,
): Promise<number | undefined> {
  if (out === undefined) return undefined
  if (out === '-') throw new CommandError('--out requires a file, not "-", because the run is appended incrementally.')
  for (const [description, file] of Object.entries(inputs))
    if (file !== undefined && (await withWriteError(out, () => isSameFile(parseEntrySelector(file).path, out))))
      throw new CommandError(`--out ${out} is ${description} itself. Choose another name.`)
  await withWriteError(out, () => lockRunFile(out))
  return withWriteError(out, () => openSync(out, force ? 'w' : 'wx'))
}

function isSameFile(...files: [string, string]): boolean {
  const [a, b] = files.map((file) => statSync(file, { throwIfNoEntry: false, bigint: true }))
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev
}
