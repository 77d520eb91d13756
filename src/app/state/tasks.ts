import type { TaskContext } from '../ui/time-slicing.ts'
import { Store } from './store.ts'

interface ActiveTask {
  label: string
  progress: number | undefined
  cancel(): void
}

/** Thrown when the user cancels a task. It is not reported as a failure. */
export class CancelledError extends Error {}

/** The most recently started long task, which is shown with a Cancel button. */
export class Tasks extends Store<{ task: ActiveTask | null }> {
  constructor() {
    super({ task: null })
  }

  /**
   * Runs `execute` with a progress indicator. Throws `CancelledError` as soon as the user cancels, even if `execute`
   * ignores its signal.
   */
  async runWithProgress<Result>(label: string, execute: (context: TaskContext) => Promise<Result>): Promise<Result> {
    const controller = new AbortController()
    const { signal } = controller
    const cancel = (): void => controller.abort(new CancelledError())
    const isShown = (): boolean => this.state.task?.cancel === cancel
    const cancellation = new Promise<never>((_, reject) =>
      signal.addEventListener('abort', () => reject(signal.reason)),
    )
    const reportProgress = (progress: number): void =>
      void (isShown() && this.setState({ task: { label, progress, cancel } }))
    this.setState({ task: { label, progress: undefined, cancel } })
    try {
      return await Promise.race([cancellation, execute({ signal, reportProgress })])
    } finally {
      // Deferred, so that a following task replaces the indicator without flicker.
      setTimeout(() => isShown() && this.setState({ task: null }))
    }
  }
}
