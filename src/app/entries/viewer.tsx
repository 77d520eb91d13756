// The import order is the CSS order: shared rules, then the features, then the shell's layout.
import '@xyflow/react/dist/base.css'
import '../ui/widgets.css'
import icon from '../../../public/icon.svg?raw'
import { VIEWER_FEATURES } from './viewer-features.ts'
import { openEmbeddedRun } from '../features/replay/embedded-run.ts'
import type { ServiceFactories } from '../services/services.ts'
import { computeBlockPositions } from '../services/workers/layout.ts'
import { renderApp, syncLanguage } from '../shell/render-app.tsx'
import { Workspace } from '../state/workspace.ts'

/** A page that is opened from a file cannot start workers, so the layout is computed on the main thread. */
const VIEWER_SERVICES: ServiceFactories = { layoutEngine: () => async (blocks) => computeBlockPositions(blocks) }

/** Starts the read-only viewer of an exported HTML replay. */
async function startViewer(): Promise<void> {
  const workspace = new Workspace(VIEWER_SERVICES, VIEWER_FEATURES)
  await syncLanguage(workspace)
  await openEmbeddedRun(workspace)
  renderApp(workspace, document.getElementById('root')!, {
    iconUrl: `data:image/svg+xml,${encodeURIComponent(icon)}`,
    className: 'replay',
  })
}

startViewer().catch((error: unknown) => (document.getElementById('root')!.textContent = String(error)))
