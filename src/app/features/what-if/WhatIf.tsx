import { Panel } from '@xyflow/react'
import { Zap } from 'lucide-react'
import type { ReactNode } from 'react'
import { findDescriptor } from '../../../plan/node-types/registry.ts'
import { findDraftNode, toPlanId } from '../../editing/draft.ts'
import { listCaseNames } from '../../editing/edits.ts'
import { useDerivedState, usePlan, useShownRun, useView, useWorkspace } from '../../state/hooks.tsx'
import { isShownPlanEditable } from '../../state/visibility.ts'
import { t } from '../../ui/i18n/translate.ts'
import { simulateWhatIf } from './what-if.ts'

/** Buttons that rerun a simulation with the selected node failing, or with the selected branch taking a given case. */
export function WhatIf(): ReactNode {
  const workspace = useWorkspace()
  const selected = useView((view) => (view.selected.length === 1 ? view.selected[0] : undefined))
  const simulated = useShownRun()?.history.state.header.mode === 'simulated'
  const editable = useDerivedState(isShownPlanEditable)
  const id = toPlanId(selected ?? '')
  const node = usePlan(({ draft }) => (id ? findDraftNode(draft, id) : undefined))
  const descriptor = node && findDescriptor(node.type)
  if (!descriptor || !simulated || !editable) return null
  const hasCases = 'cases' in descriptor.fields
  if (!hasCases && !descriptor.makesCalls) return null
  return (
    <Panel position="bottom-left" className="floating-toolbar what-if">
      <code className="clip">{id}</code>
      {hasCases ? (
        listCaseNames(node).map((name) => (
          <button key={name} className="quiet small" onClick={() => void simulateWhatIf(workspace, id, name)}>
            {t('canvas.whatIfCase', { name })}
          </button>
        ))
      ) : (
        <button className="quiet small" onClick={() => void simulateWhatIf(workspace, id, null)}>
          <Zap size={12} />
          {t('canvas.whatIfFails')}
        </button>
      )}
    </Panel>
  )
}
