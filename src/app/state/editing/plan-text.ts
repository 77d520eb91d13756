import { readPlan } from '../../../formats/plan/plan-file.ts'
import { patchPlanText } from '../../../formats/yaml-patch/patch-text.ts'
import { getChild, getOwn, isList, jsonEquals, type Json } from '../../../plan/values/json.ts'
import { getChildNodes, type Draft } from '../../editing/draft.ts'
import type { Layout } from '../../editing/edits.ts'
import { isLargeDocument, patchedTextCache, type PlanDocument } from '../plan-document.ts'
import type { PlanSession } from '../plan-session.ts'
import type { Workspace } from '../workspace.ts'

const PARSE_DEBOUNCE_MS = 250

export function getDocumentText(document: PlanDocument): string {
  if (document.textIs !== 'behind') return document.text
  if (!patchedTextCache.has(document)) patchedTextCache.set(document, patchPlanText(document.text, document.draft))
  return patchedTextCache.get(document)!
}

export function replaceText(
  { draft }: Pick<PlanDocument, 'draft'>,
  text: string,
  parsedDraft: Draft | null = readPlan(text).draft,
): PlanDocument {
  return parsedDraft && isList(parsedDraft.nodes)
    ? { draft: shareUnchangedValues(draft, parsedDraft), text, textIs: 'current' }
    : { draft, text, textIs: 'broken' }
}

/**
 * Returns `parsedDraft` with each unchanged value replaced by its object in `oldDraft`, so that editing a comment does
 * not change the plan.
 */
function shareUnchangedValues(oldDraft: Draft, parsedDraft: Draft): Draft {
  const reuseIfEqual = (oldValue: Json | undefined, newValue: Json): Json =>
    jsonEquals(oldValue, newValue) ? oldValue! : newValue
  const oldNodesById = new Map(getChildNodes(oldDraft).map((node) => [getChild(node, 'id'), node]))
  const nodes = getChildNodes(parsedDraft).map((node) => reuseIfEqual(oldNodesById.get(getChild(node, 'id')), node))
  return Object.fromEntries(
    Object.entries(parsedDraft).map(([key, value]) => [
      key,
      reuseIfEqual(getOwn(oldDraft, key), key === 'nodes' ? nodes : value),
    ]),
  )
}

/** Replaces the text of `plan` with `text`, as one undo step. */
export function editText(plan: PlanSession, text: string, autoLayout?: Layout): void {
  plan.flushUnparsedText()
  plan.commitDocument({ ...replaceText(plan.state.document, text), autoLayout })
}

/** Parses a short `text` immediately, and a large one in a worker after `PARSE_DEBOUNCE_MS` without typing. */
export function handleTypedText(workspace: Workspace, text: string, isOwnUndoStep: boolean): void {
  const { plan } = workspace
  let parsedDraft: Draft | null | undefined
  const mergeKey = isOwnUndoStep ? undefined : 'text'
  const unparsed = { mergeKey, parse: (document: PlanDocument) => replaceText(document, text, parsedDraft) }
  plan.setUnparsedText(unparsed)
  if (!isLargeDocument({ text, draft: plan.state.draft })) return plan.flushUnparsedText()
  setTimeout(async () => {
    if (plan.state.unparsed === unparsed) parsedDraft = (await workspace.getService('textWorker').read(text)).draft
    if (plan.state.unparsed === unparsed) plan.flushUnparsedText()
  }, PARSE_DEBOUNCE_MS)
}
