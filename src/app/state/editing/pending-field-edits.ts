import { getValueAtPath, jsonEquals } from '../../../plan/values/json.ts'
import { findDraftNode, type Draft } from '../../editing/draft.ts'
import { renameCase, renameNode, setRaceGroup } from '../../editing/edits.ts'
import type { PendingEdit } from '../pending-edits.ts'

/** Returns false if the edit's node was deleted, or if its value was changed elsewhere, such as in the YAML pane. */
export function isEditCurrent(draft: Draft, { node, path = [], base }: PendingEdit): boolean {
  const draftNode = findDraftNode(draft, node)
  return draftNode !== undefined && jsonEquals(getValueAtPath(draftNode, path), base)
}

/** Applies a pending edit of kind `name`, and rewrites the references to the old name. */
export function applyNameEdit(draft: Draft, { node, path = [], text }: PendingEdit): Draft {
  if (path[0] === 'cases') return renameCase(draft, node, path[1] as number, text)
  return path[0] === 'id' ? renameNode(draft, node, text) : setRaceGroup(draft, node, text)
}
