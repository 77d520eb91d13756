import { use, useId, type ReactNode } from 'react'
import { ID_PATTERN, RESERVED_NAMES } from '../../../plan/schema.ts'
import { getChild } from '../../../plan/values/json.ts'
import {
  createUnshadowedId,
  findDraftNode,
  getChildNodes,
  getParentId,
  getShortId,
  toIdList,
  type Draft,
} from '../../editing/draft.ts'
import { listCaseNames } from '../../editing/edits.ts'
import { applyPendingNames } from '../../state/editing/edit-plan.ts'
import { usePlan, useWorkspace } from '../../state/hooks.tsx'
import { Field } from '../../ui/Field.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { isEnterKey } from '../../ui/keys.ts'
import { FormOwnerContext, useFieldBinding, useFieldEdit, type FieldPath } from './fields.tsx'

interface NameFieldProps {
  label: string
  fieldPath: FieldPath
  /** Shown when the field's value is not a string. */
  defaultName?: string
  suggestions?: readonly string[]
  /** Returns an error message if `name` is invalid. */
  validateName: (name: string) => string | undefined
}

/** Applies the rename on Enter or blur only, because a partial name could capture other nodes' dangling references. */
function NameField({ label, fieldPath, defaultName = '', suggestions = [], validateName }: NameFieldProps): ReactNode {
  const workspace = useWorkspace()
  const [value, , error] = useFieldBinding(fieldPath)
  const [target, pending] = useFieldEdit('name', fieldPath)
  const listId = useId()
  const name = typeof value === 'string' ? value : defaultName
  function setText(text: string): void {
    if (text === name) return workspace.pendingEdits.discard(target)
    const validationError = validateName(text)
    workspace.pendingEdits.set({
      ...target,
      label,
      text,
      base: value,
      ...(validationError ? { error: validationError } : { value: text }),
    })
  }
  return (
    <>
      <Field label={label} error={pending?.error ?? error}>
        <input
          className="code"
          spellCheck={false}
          list={suggestions.length ? listId : undefined}
          value={pending?.text ?? name}
          onChange={(event) => setText(event.target.value)}
          onBlur={() => applyPendingNames(workspace)}
          onKeyDown={(event) => isEnterKey(event) && applyPendingNames(workspace)}
        />
      </Field>
      <datalist id={listId}>
        {suggestions.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </>
  )
}

function validateId(draft: Draft, nodeId: string, name: string): string | undefined {
  if (!ID_PATTERN.test(name)) return t('inspector.invalidId')
  if (RESERVED_NAMES.includes(name)) return t('inspector.reservedId')
  return createUnshadowedId(draft, getParentId(nodeId), name) === name ? undefined : t('inspector.idTaken')
}

export function IdField(): ReactNode {
  const workspace = useWorkspace()
  const { id } = use(FormOwnerContext)
  return (
    <NameField
      label={t('inspector.id')}
      fieldPath="id"
      defaultName={getShortId(id)}
      validateName={(name) => validateId(workspace.plan.state.draft, id, name)}
    />
  )
}

export function RaceField(): ReactNode {
  const workspace = useWorkspace()
  const { id } = use(FormOwnerContext)
  const siblings = getChildNodes(usePlan(({ draft }) => findDraftNode(draft, getParentId(id))))
  const races = [...new Set(['', ...toIdList(siblings.map((sibling) => getChild(sibling, 'race_group') ?? null))])]
  return (
    <NameField
      label={t('inspector.raceGroup')}
      fieldPath="race_group"
      suggestions={races}
      validateName={(name) => (races.includes(name) ? undefined : validateId(workspace.plan.state.draft, id, name))}
    />
  )
}

export function CaseNameField({ index }: { index: number }): ReactNode {
  const { id } = use(FormOwnerContext)
  const names = listCaseNames(usePlan(({ draft }) => findDraftNode(draft, id)))
  const validateName = (name: string): string | undefined =>
    name === '' ? t('inspector.caseNameRequired') : names.includes(name) ? t('common.nameTaken') : undefined
  return (
    <NameField
      label={t('inspector.caseNumber', { number: index + 1 })}
      fieldPath={['cases', index, 'name']}
      validateName={validateName}
    />
  )
}
