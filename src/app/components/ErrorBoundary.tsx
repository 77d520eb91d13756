import { Component, useEffect, type ReactNode } from 'react'
import { usePlanSession, useWorkspace } from '../state/hooks.tsx'
import { t } from '../ui/i18n/translate.ts'
import { CommandButton } from './CommandButton.tsx'

/**
 * Catches render errors in `children`, so that they do not unmount the page. Retries after the next plan or view state
 * change.
 */
export class ErrorBoundary extends Component<
  { className?: string; children: ReactNode },
  { errorMessage: string | null }
> {
  override state: { errorMessage: string | null } = { errorMessage: null }

  static getDerivedStateFromError(error: unknown): { errorMessage: string } {
    return { errorMessage: String(error) }
  }

  private readonly retry = (): void => this.setState({ errorMessage: null })

  override render(): ReactNode {
    const { className = 'floating', children } = this.props
    const { errorMessage } = this.state
    if (errorMessage === null) return children
    return <ErrorFallback className={className} message={errorMessage} onRetry={this.retry} />
  }
}

interface ErrorFallbackProps {
  className: string
  message: string
  onRetry: () => void
}

function ErrorFallback({ className, message, onRetry }: ErrorFallbackProps): ReactNode {
  const workspace = useWorkspace()
  const plan = usePlanSession()
  useEffect(() => {
    const unsubscribers = [workspace, workspace.view, plan].map((store) => store.subscribe(onRetry))
    return () => unsubscribers.forEach((unsubscribe) => unsubscribe())
  }, [workspace, plan, onRetry])
  return (
    <div className={`error-fallback ${className}`} role="alert">
      <strong>{t('shell.renderFailed')}</strong>
      <p className="hint">{message}</p>
      <div className="button-row">
        <CommandButton id="savePlan" variant="small" />
        <CommandButton id="undo" variant="small" />
        <button className="small" onClick={() => location.reload()}>
          {t('common.reload')}
        </button>
      </div>
    </div>
  )
}
