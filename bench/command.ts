import { spawnSync, type SpawnSyncReturns } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { scratchDirectory } from './scratch.ts'

const BIN = fileURLToPath(new URL('../dist/cli/dagscope.js', import.meta.url))

// Loading extra certificates would triple the startup time of bare Node, and understate the ratio to it.
delete process.env.NODE_EXTRA_CA_CERTS

/** Runs the built CLI with `commandLine` in the scratch directory, and discards its standard output. */
export function runCli(commandLine: string, nodeFlags: string[] = []): SpawnSyncReturns<string> {
  return spawnSync(process.execPath, [...nodeFlags, BIN, ...commandLine.split(' ')], {
    cwd: scratchDirectory,
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
  })
}

export function runCliOrThrow(commandLine: string): void {
  const { status, stderr } = runCli(commandLine)
  if (status !== 0) throw new Error(`dagscope ${commandLine} exited with ${status}: ${stderr}`)
}
