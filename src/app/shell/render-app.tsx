import { createRoot } from 'react-dom/client'
import { ErrorBoundary } from '../components/ErrorBoundary.tsx'
import { WorkspaceProvider } from '../state/hooks.tsx'
import type { Workspace } from '../state/workspace.ts'
import { loadLanguage, type Language } from '../ui/i18n/translate.ts'
import { App, type AppProps } from './App.tsx'
import { addShortcutListeners } from './shortcuts.ts'

/** Loads the translations of the selected language, now and whenever the setting changes. */
export function syncLanguage({ settings, view, signal }: Workspace): Promise<void> {
  const applyLanguage = (language: Language): Promise<void> =>
    loadLanguage(language).then(() => view.setLanguage(language))
  settings.subscribe(({ language }, previous) => language !== previous.language && void applyLanguage(language), signal)
  return applyLanguage(settings.state.language)
}

/** Activates the features and the keyboard shortcuts, and renders the page into `container` until `workspace` is disposed. */
export function renderApp(workspace: Workspace, container: Element, props: AppProps): void {
  for (const feature of workspace.registry.features) feature.activate?.(workspace)
  addShortcutListeners(workspace)
  const root = createRoot(container)
  workspace.signal.addEventListener('abort', () => root.unmount())
  root.render(
    <WorkspaceProvider workspace={workspace}>
      <ErrorBoundary>
        <App {...props} />
      </ErrorBoundary>
    </WorkspaceProvider>,
  )
}
