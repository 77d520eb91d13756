import { use, type ReactNode } from 'react'
import { NODE_TYPES, TYPE_SPECIFIC_FIELDS, type NodeType } from '../../../plan/node-types/registry.ts'
import { isObject, jsonEquals, type JsonObject } from '../../../plan/values/json.ts'
import { updateNode } from '../../editing/draft.ts'
import { editPlan } from '../../state/editing/edit-plan.ts'
import { usePlan, useWorkspace } from '../../state/hooks.tsx'
import type { EditTarget } from '../../state/pending-edits.ts'
import { Field } from '../../ui/Field.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { createInitialFields } from '../../ui/node-types/registry.ts'
import { FormOwnerContext } from './fields.tsx'

const REPLACED_FIELDS = ['type', 'params', ...TYPE_SPECIFIC_FIELDS.map(([field]) => field)]

/** Returns `node` with its type-specific fields replaced by those of `source`, in the field order of `source`. */
function replaceTypeFields(node: JsonObject, source: JsonObject): JsonObject {
  const keys = [...new Set(['id', ...Object.keys(source), ...Object.keys(node)])]
  return Object.fromEntries(
    keys.flatMap((key) => {
      const value = (REPLACED_FIELDS.includes(key) ? source : node)[key]
      return value === undefined ? [] : [[key, value]]
    }),
  )
}

/**
 * Selects the node type. The previous type's fields are stored as a pending edit, and restored when that type is
 * selected again.
 */
export function TypeField({ type }: { type: NodeType }): ReactNode {
  const workspace = useWorkspace()
  const { id } = use(FormOwnerContext)
  const planId = usePlan((plan) => plan.id)
  const getTarget = (nodeType: NodeType): EditTarget => ({ kind: 'type', scope: planId, node: id, path: [nodeType] })
  function changeType(node: JsonObject, nextType: NodeType): JsonObject {
    workspace.pendingEdits.set({ ...getTarget(type), label: t('inspector.type'), text: type, value: node })
    const storedFields = workspace.pendingEdits.get(getTarget(nextType))?.value
    return replaceTypeFields(node, isObject(storedFields) ? storedFields : createInitialFields(nextType))
  }
  function selectType(nextType: NodeType): void {
    workspace.plan.flushUnparsedText()
    const { document, draft, past } = workspace.plan.state
    const changed = updateNode(draft, id, (node) => changeType(node, nextType))
    // If the result equals a recent draft, that draft's text is reused to restore the fields' comments and quoting.
    const recent = [...past.slice(-NODE_TYPES.length), document]
    const index = recent.findLastIndex((entry) => jsonEquals(entry.draft, changed))
    const isTextUntouched = index >= 0 && recent.slice(index + 1).every(({ textIs }) => textIs === 'behind')
    editPlan(workspace, () => changed, undefined, undefined, isTextUntouched ? recent[index]!.text : undefined)
  }
  return (
    <Field label={t('inspector.type')}>
      <select value={type} onChange={({ target }) => selectType(target.value as NodeType)}>
        {NODE_TYPES.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </Field>
  )
}
