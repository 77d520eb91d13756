// The import order is the CSS order: shared rules, then the features, then the shell's layout.
import '@xyflow/react/dist/base.css'
import '../ui/widgets.css'
import { EDITOR_FEATURES } from './editor-features.ts'
import { BROWSER_SERVICES } from '../services/browser-services.ts'
import { renderApp, syncLanguage } from '../shell/render-app.tsx'
import { closeStaleDialogs } from '../shell/stale-dialogs.ts'
import { initializeApp } from '../state/library/startup.ts'
import { Workspace } from '../state/workspace.ts'
import { preloadOnFirstInteraction } from '../ui/lazy-import.tsx'

// A function instead of top-level `await`, which would deadlock on a lazy chunk that imports this bundle.
async function startEditor(): Promise<void> {
  const workspace = new Workspace(BROWSER_SERVICES, EDITOR_FEATURES)
  await syncLanguage(workspace)
  closeStaleDialogs(workspace)
  await initializeApp(workspace)
  preloadOnFirstInteraction()
  renderApp(workspace, document.getElementById('root')!, { iconUrl: 'icon.svg' })
}

void startEditor()
