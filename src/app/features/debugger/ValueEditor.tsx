import { useMemo, type ReactNode } from 'react'
import { parseJsonText } from '../../../formats/shared/json-text.ts'
import { freezeJson } from '../../../plan/values/freeze.ts'
import type { Json } from '../../../plan/values/json.ts'
import { usePendingEdit, useWorkspace } from '../../state/hooks.tsx'
import type { EditTarget } from '../../state/pending-edits.ts'
import { Field } from '../../ui/Field.tsx'
import { t, translateError } from '../../ui/i18n/translate.ts'

/** A textarea with more characters than this would block the main thread. */
const MAX_CHARACTERS = 200_000

interface Props {
  target: EditTarget
  label: string
  value: Json
  action: string
  isDisabled?: boolean
  /** May throw or reject if `value` is invalid. */
  onApply: (value: Json) => unknown
}

/** Edits `value` as JSON. The text is a pending edit of `target` until it is applied or discarded. */
export function ValueEditor({ target, label, value, action, isDisabled, onApply }: Props): ReactNode {
  const workspace = useWorkspace()
  const original = useMemo(() => {
    const json = JSON.stringify(value, null, 2)
    return json.length > MAX_CHARACTERS ? '' : json
  }, [value])
  const pending = usePendingEdit(target)

  function setText(text: string): void {
    if (text === original) return workspace.pendingEdits.discard(target)
    try {
      workspace.pendingEdits.set({ ...target, label, text, value: freezeJson(parseJsonText(text).value) })
    } catch (error) {
      workspace.pendingEdits.set({ ...target, label, text, error: translateError(error) })
    }
  }

  async function applyText(): Promise<void> {
    const edit = pending ?? { ...target, label, text: original, value }
    if (edit.value === undefined) return
    try {
      await onApply(edit.value)
      if (target.kind !== 'dialog' && workspace.pendingEdits.get(target) === pending)
        workspace.pendingEdits.discard(target)
    } catch (error) {
      if (workspace.pendingEdits.get(target) === pending)
        workspace.pendingEdits.set({ ...edit, error: translateError(error) })
    }
  }

  return (
    <div className="value-editor">
      <Field label={label} error={pending?.error}>
        <textarea
          className="code"
          spellCheck={false}
          placeholder={original ? undefined : t('debugger.valueTooLarge')}
          value={pending?.text ?? original}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      <div className="button-row">
        <button className="small" disabled={isDisabled} onClick={() => void applyText()}>
          {action}
        </button>
        {pending && (
          <button className="small" onClick={() => workspace.pendingEdits.discard(target)}>
            {t('common.discard')}
          </button>
        )}
      </div>
    </div>
  )
}
