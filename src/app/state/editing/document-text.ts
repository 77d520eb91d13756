import { lazyImport } from '../../ui/lazy-import.tsx'
import { isLargeDocument, patchedTextCache, type PlanDocument } from '../plan-document.ts'
import type { Workspace } from '../workspace.ts'

const loadPlanText = lazyImport(() => import('./plan-text.ts'))

/**
 * Returns the up-to-date text of `document`. A large document is patched in a worker, to avoid blocking the main
 * thread.
 */
export async function getDocumentTextAsync(workspace: Workspace, document: PlanDocument): Promise<string> {
  if (document.textIs === 'behind' && !patchedTextCache.has(document) && isLargeDocument(document))
    patchedTextCache.set(document, await workspace.getService('textWorker').patch(document.text, document.draft))
  return (await loadPlanText()).getDocumentText(document)
}
