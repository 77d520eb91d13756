import { Store } from './store.ts'
import { CancelledError } from './tasks.ts'
import { translateError } from '../ui/i18n/translate.ts'

export interface Notice {
  severity: 'info' | 'error'
  title: string
  lines?: readonly string[]
  /** If set, `lines` are collapsed under this text. */
  summary?: string
  /** By default, a notice is cleared when something is opened or run. `until edited` also clears it on a plan edit. */
  lifetime?: 'until edited' | 'until dismissed'
  action?: { label: string; run: () => void }
}

const MAX_NOTICES = 3

export class Notices extends Store<{ notices: readonly Notice[] }> {
  constructor() {
    super({ notices: [] })
  }

  /** Shows `notice`, in place of any notice with the same title. */
  show(notice: Notice): void {
    const others = this.state.notices.filter(({ title }) => title !== notice.title)
    this.setState({ notices: [...others, notice].slice(-MAX_NOTICES) })
  }

  dismiss(notice: Notice): void {
    this.dismissWhere((other) => other === notice)
  }

  dismissWhere(predicate: (notice: Notice) => boolean): void {
    const { notices } = this.state
    if (notices.some(predicate)) this.setState({ notices: notices.filter((notice) => !predicate(notice)) })
  }

  /** Dismisses every notice whose `lifetime` is not `until dismissed`. */
  clear(): void {
    this.dismissWhere(({ lifetime }) => lifetime !== 'until dismissed')
  }

  /** Returns a function that shows an error under `title`. It ignores a `CancelledError`. */
  createErrorReporter(title: string): (error: unknown) => void {
    return (error) => {
      if (error instanceof CancelledError) return
      this.show({ severity: 'error', title, lines: (translateError(error) || (error as Error).name).split('\n') })
    }
  }
}
