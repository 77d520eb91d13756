import type { Json, JsonKey } from '../../plan/values/json.ts'
import type { Draft } from '../editing/draft.ts'
import { createIdMapper } from '../editing/moved-ids.ts'
import { t } from '../ui/i18n/translate.ts'
import type { Notices } from './notices.ts'
import { SessionRecord } from './session-record.ts'
import type { View } from './view.ts'

/** Identifies the value that a text input edits. */
export interface EditTarget {
  /** A `dialog` text is applied only by its dialog's own button, and is retained afterwards. */
  kind: 'field' | 'name' | 'type' | 'pin' | 'params' | 'output' | 'dialog'
  /** The plan id, or the run id if `kind` is `params`, `output` or `dialog`. */
  scope: string
  /** The node's full id. Empty for the plan itself. */
  node: string
  /**
   * For `field` and `name`, the path within the node. For `type`, the node type whose fields are stored. For `dialog`,
   * the dialog's name.
   */
  path?: readonly JsonKey[]
}

/** Typed text that is not applied yet. An action that uses its target applies it first, or fails if it is invalid. */
export interface PendingEdit extends EditTarget {
  label: string
  text: string
  /** The parsed `text`. Absent if it does not parse. */
  value?: Json
  /** The reason why `text` cannot be applied. */
  error?: string
  /** The value at `path` when the text was typed. */
  base?: Json | undefined
}

function getKey({ kind, scope, node, path = [] }: EditTarget): string {
  return JSON.stringify([kind, scope, node, path])
}

function getErrorTitle({ label, node }: PendingEdit): string {
  return t('editing.pendingEditInvalid', { label, node: node || t('common.thisPlan') })
}

export class PendingEdits extends SessionRecord<PendingEdit> {
  constructor(
    private readonly view: View,
    private readonly notices: Notices,
  ) {
    super('dagscope-pending-edits')
  }

  get(target: EditTarget): PendingEdit | undefined {
    return this.state[getKey(target)]
  }

  list(scope: string, ...kinds: EditTarget['kind'][]): PendingEdit[] {
    const edits = Object.values(this.state).filter((edit) => edit.scope === scope)
    return kinds.flatMap((kind) => edits.filter((edit) => edit.kind === kind))
  }

  set(edit: PendingEdit): void {
    this.dismissError(edit)
    this.setEntry(getKey(edit), edit)
  }

  discard(target: EditTarget): void {
    const edit = this.get(target)
    if (!edit) return
    this.dismissError(edit)
    this.setEntry(getKey(edit), undefined)
  }

  /** Re-keys the edits of the plan `before` for `after`, following a rename, a regrouping or a save as a copy. */
  followPlanChange(before: { id: string; draft: Draft }, after: { id: string; draft: Draft }): void {
    const edits = this.list(before.id, 'field', 'name', 'type', 'pin')
    if (edits.length === 0) return
    const getMovedId = createIdMapper(before.draft, after.draft)
    for (const edit of edits) {
      const node = getMovedId(edit.node)
      if (node === edit.node && after.id === before.id) continue
      this.discard(edit)
      this.set({ ...edit, scope: after.id, node })
    }
  }

  /** Selects the node of `edit`, which blocks an action, and shows `error`. */
  reportBlockingEdit(edit: PendingEdit, error: string): void {
    if (edit.node) this.view.revealNode(edit.node)
    else this.view.selectNodes([])
    this.notices.show({
      severity: 'error',
      title: getErrorTitle(edit),
      lines: [error],
      action: { label: t('editing.discardText'), run: () => this.discard(edit) },
    })
  }

  private dismissError(edit: PendingEdit): void {
    this.notices.dismissWhere(({ title }) => title === getErrorTitle(edit))
  }
}
