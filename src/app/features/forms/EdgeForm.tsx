import type { ReactNode } from 'react'
import { formatCaseCondition } from '../../../plan/cases.ts'
import { findDraftNode, getShortId, toIdList, updateNode } from '../../editing/draft.ts'
import { listCaseNames } from '../../editing/edits.ts'
import { listDependencyAliases, parseEdgeId } from '../../state/editing/commands.ts'
import { editPlan } from '../../state/editing/edit-plan.ts'
import { usePlan, useWorkspace } from '../../state/hooks.tsx'
import { Field } from '../../ui/Field.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { EdgeKindSelect } from './Dependencies.tsx'

export function EdgeForm({ edge }: { edge: string }): ReactNode {
  const workspace = useWorkspace()
  const draft = usePlan((plan) => plan.draft)
  const [from, to] = parseEdgeId(edge)
  const [name, ...aliases] = listDependencyAliases(draft, from) as [string, ...string[]]
  const target = findDraftNode(draft, to)
  const isSoft = toIdList(target?.soft_depends_on).some(
    (dependency) => dependency === name || aliases.includes(dependency),
  )
  const cases = listCaseNames(findDraftNode(draft, from))
  const condition = typeof target?.condition === 'string' ? target.condition : ''
  const selectedCase = cases.find((caseName) => condition.includes(formatCaseCondition(name, caseName)))
  const selectCase = (caseName: string): boolean =>
    editPlan(workspace, (plan) =>
      updateNode(plan, to, (node) => ({
        ...node,
        condition: condition.replace(formatCaseCondition(name, selectedCase!), () =>
          formatCaseCondition(name, caseName),
        ),
      })),
    )
  return (
    <div className="section-body">
      <p>
        <code>{getShortId(from)}</code> → <code>{getShortId(to)}</code>
      </p>
      {selectedCase !== undefined && (
        <Field label={t('inspector.case')}>
          <select value={selectedCase} onChange={({ target: { value } }) => selectCase(value)}>
            {cases.map((caseName) => (
              <option key={caseName}>{caseName}</option>
            ))}
          </select>
        </Field>
      )}
      <Field label={t('inspector.edgeKind')} hint={isSoft ? t('inspector.softHint') : t('inspector.hardHint')}>
        <EdgeKindSelect name={name} aliases={aliases.filter((alias) => alias !== name)} to={to} soft={isSoft} />
      </Field>
    </div>
  )
}
