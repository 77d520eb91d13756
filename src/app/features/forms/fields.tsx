import { createContext, use, useId, useState, type ReactNode } from 'react'
import { isError } from '../../../plan/problem.ts'
import { freezeJson } from '../../../plan/values/freeze.ts'
import { getValueAtPath, jsonEquals, type Json, type JsonKey } from '../../../plan/values/json.ts'
import { setAtPath } from '../../editing/draft.ts'
import { editPlan } from '../../state/editing/edit-plan.ts'
import { isEditCurrent } from '../../state/editing/pending-field-edits.ts'
import { usePendingEdit, usePlan, useWorkspace } from '../../state/hooks.tsx'
import type { EditTarget, PendingEdit } from '../../state/pending-edits.ts'
import { loadYamlText } from '../../state/plan-document.ts'
import { Field } from '../../ui/Field.tsx'
import { t, translateMessage, translateError } from '../../ui/i18n/translate.ts'
import { useLazyModule } from '../../ui/lazy-import.tsx'
import { ReferenceInput } from './ReferenceInput.tsx'

/** The id and the draft path of the node that the nested fields edit. The empty id is the plan. */
export const FormOwnerContext = createContext<{ id: string; path: readonly JsonKey[] }>({ id: '', path: [] })

/**
 * A field's path within its node: a dotted string such as `retry.max_attempts`, or an array if a key is user-defined.
 */
export type FieldPath = string | readonly JsonKey[]

export interface BoundFieldProps {
  label: string
  fieldPath: FieldPath
  hint?: string | undefined
  placeholder?: string | undefined
  /** The value stored when the input is empty. By default the field is removed. */
  emptyValue?: Json
}

export function toPathKeys(fieldPath: FieldPath): readonly JsonKey[] {
  return typeof fieldPath === 'string' ? fieldPath.split('.').filter(Boolean) : fieldPath
}

export function useFieldBinding(
  fieldPath: FieldPath,
): [value: Json | undefined, set: (value: Json | undefined) => void, error: string | undefined] {
  const workspace = useWorkspace()
  const keys = toPathKeys(fieldPath)
  const path = [...use(FormOwnerContext).path, ...keys]
  const value = usePlan(({ draft }) => getValueAtPath(draft, path))
  const error = usePlan(({ checked }) => {
    const fieldProblem = checked.problems.find(
      (problem) => isError(problem) && keys.length > 0 && path.every((key, index) => problem.path[index] === key),
    )
    return fieldProblem && translateMessage(fieldProblem)
  })
  return [value, (next) => editPlan(workspace, (draft) => setAtPath(draft, path, next), path.join('.')), error]
}

/** Returns the edit target of the field at `fieldPath`, and its pending edit if any. */
export function useFieldEdit(kind: 'field' | 'name', fieldPath: FieldPath): [EditTarget, PendingEdit | undefined] {
  const target = { kind, scope: usePlan(({ id }) => id), node: use(FormOwnerContext).id, path: toPathKeys(fieldPath) }
  const pending = usePendingEdit(target)
  return [target, usePlan(({ draft }) => (pending && isEditCurrent(draft, pending) ? pending : undefined))]
}

function formatFieldValue(value: Json | undefined): string {
  return value === undefined ? '' : typeof value === 'string' ? value : JSON.stringify(value)
}

export function TextField({
  label,
  fieldPath,
  hint,
  placeholder,
  emptyValue,
  multiline,
  code,
  options,
}: BoundFieldProps & { multiline?: boolean; code?: boolean; options?: readonly string[] }): ReactNode {
  const [value, setValue, error] = useFieldBinding(fieldPath)
  const listId = useId()
  return (
    <>
      <Field label={label} hint={hint} error={error}>
        <ReferenceInput
          node={use(FormOwnerContext).id}
          multiline={multiline}
          className={code ? 'code' : undefined}
          value={formatFieldValue(value)}
          placeholder={placeholder}
          list={options && listId}
          onChange={(text) => setValue(text || emptyValue)}
        />
      </Field>
      {options && (
        <datalist id={listId}>
          {options.map((option) => (
            <option key={option} value={option} />
          ))}
        </datalist>
      )}
    </>
  )
}

/** A select bound to `fieldPath`. The option whose value is undefined removes the field. */
export function SelectField({
  label,
  fieldPath,
  hint,
  options,
}: BoundFieldProps & { options: readonly (readonly [value: Json | undefined, label: string])[] }): ReactNode {
  const [value, setValue, error] = useFieldBinding(fieldPath)
  const selectedIndex = options.findIndex(([option]) => jsonEquals(option, value))
  return (
    <Field label={label} hint={hint} error={error}>
      <select value={selectedIndex} onChange={({ target }) => setValue(options[Number(target.value)]![0])}>
        {options.map(([, text], index) => (
          <option key={index} value={index}>
            {text}
          </option>
        ))}
        {selectedIndex < 0 && <option value={-1}>{formatFieldValue(value)}</option>}
      </select>
    </Field>
  )
}

/**
 * Returns whether single-line `text` is a literal string: it starts with a reference, or is not an array, object,
 * quoted string, number, boolean or null.
 */
function isPlainText(text: string): boolean {
  return text.startsWith('{{') || !/^\s*([[{"']|(true|false|null|-?(0|[1-9]\d*)(\.\d+)?)\s*$)/.test(text)
}

/** Edits a value of any type as YAML or JSON. While the text does not parse, the plan keeps the last parsed value. */
export function YamlField({
  label,
  fieldPath,
  hint,
  placeholder,
  emptyValue,
  singleLine,
}: BoundFieldProps & { singleLine?: boolean }): ReactNode {
  const workspace = useWorkspace()
  const [value, setValue, error] = useFieldBinding(fieldPath)
  const [target, pending] = useFieldEdit('field', fieldPath)
  // Keeps the applied text as typed, instead of serializing its value again.
  const [applied, setApplied] = useState<{ text: string; value: Json | undefined }>()
  const current = applied && jsonEquals(applied.value, value) ? applied : undefined
  const yaml = useLazyModule(loadYamlText, !singleLine)
  async function setText(text: string): Promise<void> {
    const keepPending = (reason = ''): void =>
      workspace.pendingEdits.set({
        ...target,
        label,
        text,
        base: value,
        error: `${reason} ${t('inspector.notApplied')}`.trim(),
      })
    try {
      const isYaml = text.trim() !== '' && !(singleLine && isPlainText(text))
      if (isYaml && !loadYamlText.loaded) {
        keepPending()
        await loadYamlText()
        if (workspace.pendingEdits.get(target)?.text !== text) return
      }
      const parsed = isYaml
        ? freezeJson(loadYamlText.loaded!.parseYamlText(text).value)
        : text.trim()
          ? text
          : emptyValue
      // With an empty `fieldPath`, clearing the input would delete the whole node.
      if (parsed === undefined && toPathKeys(fieldPath).length === 0) return keepPending()
      workspace.pendingEdits.discard(target)
      setApplied({ text, value: parsed })
      setValue(parsed)
    } catch (parseError) {
      keepPending(translateError(parseError))
    }
  }
  const singleLineText =
    typeof value === 'string' && isPlainText(value) && !value.includes('\n') ? value : JSON.stringify(value)
  const text =
    pending?.text ??
    current?.text ??
    (value === undefined ? '' : singleLine ? singleLineText : (yaml?.writeYaml(value).trimEnd() ?? ''))
  return (
    <Field label={label} hint={hint} error={pending?.error ?? error}>
      <ReferenceInput
        node={use(FormOwnerContext).id}
        multiline={!singleLine}
        className="code"
        value={text}
        placeholder={placeholder}
        onChange={setText}
      />
    </Field>
  )
}
