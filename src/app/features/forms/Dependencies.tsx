import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { getChild } from '../../../plan/values/json.ts'
import { findDraftNode, getChildNodes, getParentId, getShortId, toIdList, updateNode } from '../../editing/draft.ts'
import { addDependency } from '../../editing/edits.ts'
import { removeDependency } from '../../editing/references.ts'
import { connectNodes } from '../../state/editing/commands.ts'
import { editPlan } from '../../state/editing/edit-plan.ts'
import { usePlan, useWorkspace } from '../../state/hooks.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { IconButton } from '../../ui/IconButton.tsx'

const MAX_OPTIONS = 500

/** Edits the dependency lists of the node `id`. It is also the keyboard alternative to dragging an edge. */
export function Dependencies({ id }: { id: string }): ReactNode {
  const workspace = useWorkspace()
  const draft = usePlan((plan) => plan.draft)
  const node = findDraftNode(draft, id)
  const soft = toIdList(node?.soft_depends_on)
  const dependencies = [...new Set([...toIdList(node?.depends_on), ...soft])].toSorted()
  const siblings = toIdList(
    getChildNodes(findDraftNode(draft, getParentId(id))).map((sibling) => getChild(sibling, 'id') ?? null),
  )
  const candidates = siblings
    .filter((name) => name !== getShortId(id) && !dependencies.includes(name))
    .slice(0, MAX_OPTIONS)
  return (
    <div className="field dependencies">
      <span>{t('inspector.dependsOn')}</span>
      {dependencies.slice(0, MAX_OPTIONS).map((name) => (
        <div key={name} className="dependency">
          <code className="clip">{name}</code>
          <EdgeKindSelect name={name} to={id} soft={soft.includes(name)} />
          <IconButton
            icon={X}
            label={t('common.remove', { name })}
            onClick={() =>
              editPlan(workspace, (plan) => updateNode(plan, id, (draftNode) => removeDependency(draftNode, name)))
            }
          />
        </div>
      ))}
      <select
        aria-label={t('inspector.addDependency')}
        value=""
        onChange={({ target }) =>
          connectNodes(workspace, getParentId(id) ? `${getParentId(id)}/${target.value}` : target.value, id)
        }
      >
        <option value="">{t('inspector.addDependency')}…</option>
        {candidates.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </div>
  )
}

/**
 * Selects a hard or a soft edge. `aliases` are the other names of the dependency `name`: the ids of a race's members.
 */
export function EdgeKindSelect({
  name,
  aliases = [],
  to,
  soft,
}: {
  name: string
  aliases?: string[]
  to: string
  soft: boolean
}): ReactNode {
  const workspace = useWorkspace()
  const setEdgeKind = (isSoft: boolean): boolean =>
    editPlan(workspace, (plan) =>
      updateNode(plan, to, (node) => addDependency(aliases.reduce(removeDependency, node), name, isSoft)),
    )
  return (
    <select
      aria-label={t('inspector.edgeKindFrom', { name })}
      value={soft ? 'soft' : 'hard'}
      onChange={({ target }) => setEdgeKind(target.value === 'soft')}
    >
      <option value="hard">{t('inspector.hard')}</option>
      <option value="soft">{t('inspector.soft')}</option>
    </select>
  )
}
