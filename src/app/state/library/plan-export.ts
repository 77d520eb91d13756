import { removeEarlierTurns } from '../../../plan/earlier-turns.ts'
import { downloadFile, toFileName } from '../../ui/download.ts'
import { getDocumentTextAsync } from '../editing/document-text.ts'
import { getPlanTitle, replaceDraft, type PlanDocument } from '../plan-document.ts'
import type { Workspace } from '../workspace.ts'

/**
 * Returns `document` without its earlier conversation turns. It is unchanged if its text does not parse, because that
 * text cannot be patched.
 */
export function removeTurnsFromDocument(document: PlanDocument): PlanDocument {
  const draft = removeEarlierTurns(document.draft)
  return draft === document.draft || document.textIs === 'broken'
    ? document
    : { ...document, ...replaceDraft(document, draft) }
}

/** Returns the text of `document` for a download or a share link. */
export function getExportText(workspace: Workspace, document: PlanDocument): Promise<string> {
  return getDocumentTextAsync(workspace, removeTurnsFromDocument(document))
}

export async function downloadDocument(workspace: Workspace, document: PlanDocument): Promise<void> {
  const text = await getExportText(workspace, document)
  downloadFile(toFileName(getPlanTitle(document), /^\s*\{\s*"/.test(text) ? 'json' : 'yaml'), [text])
}

export function downloadPlan(workspace: Workspace): Promise<void> {
  workspace.plan.flushUnparsedText()
  return downloadDocument(workspace, workspace.plan.state.document)
}
