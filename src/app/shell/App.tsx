import { Suspense, useLayoutEffect, type ReactNode } from 'react'
import { ErrorBoundary } from '../components/ErrorBoundary.tsx'
import { Slot } from '../components/Slot.tsx'
import { useDerivedState, useSettings, useView, useWorkspace } from '../state/hooks.tsx'
import { isSourceShown } from '../state/visibility.ts'
import { Drawer } from './Drawer.tsx'
import { NoticeList } from './NoticeList.tsx'
import { Sidebar } from './Sidebar.tsx'
import { Toolbar } from './Toolbar.tsx'
import './drawer.css'
import './shell.css'

export interface AppProps {
  iconUrl: string
  /** An additional class for the root element. */
  className?: string
}

/** The page's frame. The registered features fill its slots. */
export function App({ iconUrl, className }: AppProps): ReactNode {
  const { registry } = useWorkspace()
  const theme = useSettings((settings) => settings.theme)
  const language = useView((view) => view.language)
  const OpenDialog = useView(({ dialog }) => (dialog === null ? undefined : registry.dialogs.get(dialog)?.Content))
  const previewing = useView(({ preview }) => preview !== null)
  const presenting = useView((view) => view.presenting)
  const hasSource = useDerivedState(isSourceShown)
  useLayoutEffect(() => void (document.documentElement.dataset.theme = theme), [theme])
  const classes = ['app', className, presenting && 'presenting', hasSource && 'with-source']
  return (
    <div className={classes.filter(Boolean).join(' ')} key={language}>
      <Toolbar iconUrl={iconUrl} />
      <ErrorBoundary className="sidebar">
        <Sidebar />
      </ErrorBoundary>
      <main>
        <Slot name="main.header" />
        <div className="views" inert={previewing}>
          <Slot name="main.view" />
        </div>
        <NoticeList />
      </main>
      <ErrorBoundary className="inspector">
        <Slot name="inspector" />
      </ErrorBoundary>
      <ErrorBoundary className="drawer">
        <Drawer />
      </ErrorBoundary>
      <ErrorBoundary>
        <Suspense>{OpenDialog && <OpenDialog />}</Suspense>
        <Slot name="overlay" />
      </ErrorBoundary>
    </div>
  )
}
