import type { ReactNode } from 'react'
import type { RunHistory } from '../../../core/log/history.ts'
import type { NodeState } from '../../../core/log/node-state.ts'
import type { RunNode } from '../../../core/log/run-node.ts'
import { getChild } from '../../../plan/values/json.ts'
import { useOptionalRun } from '../../state/hooks.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { INTERVENTION_LABELS } from '../../ui/labels.ts'

/** Labels a node or result that came from a user intervention, a pin, a fork, a tool or a replan. */
export function OriginBadge({ node, state }: { node: RunNode; state: NodeState }): ReactNode {
  const label = useOptionalRun(({ history, seq }) => getBadgeLabel(history, node, state, seq))
  return label && <span className="card-badge">{label}</span>
}

function getBadgeLabel(
  history: RunHistory,
  node: RunNode,
  { replan, acts, pinned, reused }: NodeState,
  seq: number,
): string {
  if (acts.length)
    return t('canvas.manualActions', {
      actions: [...new Set(acts)].map((act) => t(INTERVENTION_LABELS[act])).join(', '),
    })
  if (pinned || reused) return pinned ? t('canvas.pinned') : t('canvas.reused')
  if (replan)
    return replan === 'asked'
      ? t('canvas.replanning')
      : replan === 'applied'
        ? t('canvas.replanned')
        : t('canvas.replanFailed')
  const replans = history.listReplansAt(seq).filter((event) => history.state.findNode(event.node)?.scope === node.scope)
  if (replans.some(({ dropped }) => dropped.includes(node.id))) return t('canvas.removed')
  const origin = history.state.events[node.addedAt - 1]
  if (origin?.type === 'replanned') return t('canvas.addedByReplan')
  if (replans.some(({ nodes }) => nodes.some((draft) => getChild(draft, 'id') === node.vertex.name)))
    return t('canvas.redefined')
  if (origin?.type === 'node_settled') return t('canvas.addedBy', { id: origin.node })
  return replans.length ? t('canvas.kept') : ''
}
