import { RunWorker } from '../../../src/app/services/workers/run-worker.ts'

/**
 * A run worker for this thread that behaves like a terminated one once `signal` is aborted: its run writes no more
 * events, its calls are aborted, and its lock is released.
 */
export class TerminableRunWorker extends RunWorker {
  constructor(
    store,
    private readonly signal,
  ) {
    super(store)
  }

  protected override async executeRun(state, launch, config, publisher, ask) {
    const termination = new Promise((resolve) => this.signal.addEventListener('abort', resolve)).then(() => {
      publisher.append = () => new Promise(() => {})
      this.sendCommand('stop')
    })
    await Promise.race([super.executeRun(state, launch, config, publisher, ask), termination])
  }
}
