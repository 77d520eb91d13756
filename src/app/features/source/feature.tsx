import { FileCode } from 'lucide-react'
import { lazy, Suspense, type ReactNode } from 'react'
import { CommandButton } from '../../components/CommandButton.tsx'
import { ErrorBoundary } from '../../components/ErrorBoundary.tsx'
import type { Feature } from '../../state/feature.ts'
import { useDerivedState } from '../../state/hooks.tsx'
import { isPlanShown, isSourceShown } from '../../state/visibility.ts'

const SourcePane = lazy(async () => ({ default: (await import('./SourcePane.tsx')).SourcePane }))

function SourceToggleButton(): ReactNode {
  return <CommandButton id="source" variant="quiet" />
}

function SourceEditorView(): ReactNode {
  const isShown = useDerivedState(isSourceShown)
  return (
    <ErrorBoundary className="source">
      <Suspense>{isShown && <SourcePane />}</Suspense>
    </ErrorBoundary>
  )
}

/** The YAML editor beside the canvas. */
export const sourceFeature: Feature = {
  commands: {
    source: {
      label: 'shell.yaml',
      icon: FileCode,
      keys: ['y'],
      isTargetShown: isPlanShown,
      isChecked: ({ view }) => view.state.sourceOpen,
      perform: ({ view }) => view.setSourceOpen(!view.state.sourceOpen),
    },
  },
  slots: { 'toolbar.desktop': SourceToggleButton, 'main.view': SourceEditorView },
}
