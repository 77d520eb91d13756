import { listHostedRunIds, RUN_LOCK_CHANNEL } from '../../services/storage/run-locks.ts'
import { openTabChannel } from '../../services/tab-channel.ts'
import { t } from '../../ui/i18n/translate.ts'
import { getRunOrigin } from '../visibility.ts'
import type { Workspace } from '../workspace.ts'
import { updateActiveRun } from './active-run.ts'
import { IncrementalRunReader } from './incremental-reader.ts'

/** A closed tab sends no message, so the locks are polled while any is held. */
const POLL_INTERVAL_MS = 200

/** Follows the runs that other tabs host. */
export class OtherTabs {
  private reader: IncrementalRunReader | undefined
  private queue: Promise<void> = Promise.resolve()
  private pollTimer: ReturnType<typeof setTimeout> | undefined

  constructor(private readonly workspace: Workspace) {}

  /** Subscribes to the other tabs' lock changes. Resolves after the first poll. */
  watchLocks(): Promise<void> {
    const { signal, library } = this.workspace
    openTabChannel(RUN_LOCK_CHANNEL, signal, () => void this.syncHostedRuns().then(() => library.refresh()))
    return this.syncHostedRuns()
  }

  syncHostedRuns(): Promise<void> {
    const reportError = this.workspace.notices.createErrorReporter(t('runs.cannotShow'))
    return (this.queue = this.queue.then(() => this.pollLocks()).catch(reportError))
  }

  private async pollLocks(): Promise<void> {
    const { host, library, signal } = this.workspace
    clearTimeout(this.pollTimer)
    const hostedRunIds = await listHostedRunIds()
    // Read before `hostedRunIds` is updated, so that a run that has ended is never shown as interrupted.
    await this.readNewLines()
    if (hostedRunIds.symmetricDifference(host.state.hostedRunIds).size > 0) {
      await library.refresh()
      host.setHostedRunIds(hostedRunIds)
    }
    if (hostedRunIds.size > 0 && !signal.aborted)
      this.pollTimer = setTimeout(() => void this.syncHostedRuns(), POLL_INTERVAL_MS)
  }

  /** Extends the active run with the lines that another tab has stored. */
  private async readNewLines(): Promise<void> {
    const { workspace } = this
    const { run, host } = workspace
    if (!run || host.state.isHosting || getRunOrigin(workspace) === 'program') return void (this.reader = undefined)
    const store = workspace.getService('store')
    let chunks = await store.readRunLines(run.id, run.log.events.length + 1)
    if (chunks.length === 0) return
    if (this.reader?.state !== run.log) {
      this.reader = new IncrementalRunReader(() => {})
      chunks = await store.readRunLines(run.id)
    }
    for (const chunk of chunks) await this.reader.push(chunk)
    const extended = await this.reader.finish()
    if (!host.state.isHosting) await updateActiveRun(workspace, extended)
  }
}
