import { readdirSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'

const MAX_LOCK_ATTEMPTS = 4

/**
 * Acquires an exclusive write lock on `file` until this process exits. Each process creates its own lock file and then
 * checks for others, so at most one proceeds. The lock file of a dead process is ignored.
 */
export async function lockRunFile(file: string): Promise<void> {
  const stats = statSync(file, { throwIfNoEntry: false })
  if (stats && !stats.isFile()) return
  const path = stats ? realpathSync(file) : file
  const prefix = `.${basename(path)}.lock-`
  const getLockPath = (pid: number): string => join(dirname(path), `${prefix}${pid}`)
  const releaseLock = (): void => rmSync(getLockPath(process.pid), { force: true })
  for (let attempt = 1; ; attempt++) {
    writeFileSync(getLockPath(process.pid), '')
    const otherPids = readdirSync(dirname(path))
      .filter((name) => name.startsWith(prefix))
      .map((name) => Number(name.slice(prefix.length)))
      .filter((pid) => pid > 0 && pid !== process.pid)
    const ownerPid = otherPids.find(isProcessAlive)
    if (ownerPid === undefined) {
      for (const pid of otherPids) rmSync(getLockPath(pid), { force: true })
      process.once('exit', releaseLock)
      return
    }
    releaseLock()
    if (attempt === MAX_LOCK_ATTEMPTS)
      throw new Error(
        `it is being written by process ${ownerPid}. If that process is not dagscope, delete ${getLockPath(ownerPid)}`,
      )
    // Two concurrent processes both release their locks, so the retry delay has random jitter.
    await setTimeout(10 + Math.random() * 50)
  }
}

function isProcessAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}
