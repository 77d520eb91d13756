import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export const scratchDirectory = mkdtempSync(join(tmpdir(), 'dagscope-bench-'))
process.on('exit', () => rmSync(scratchDirectory, { recursive: true }))

export function writeScratchFile(name: string, text: string): string {
  writeFileSync(join(scratchDirectory, name), text)
  return join(scratchDirectory, name)
}
