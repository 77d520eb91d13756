import { useState, type ReactNode } from 'react'
import { CommandButton } from '../../components/CommandButton.tsx'
import { Slot } from '../../components/Slot.tsx'
import { findDraftNode, toPlanId } from '../../editing/draft.ts'
import { useDerivedState, useNodeState, useOptionalRun, usePlan, useShownRun, useView } from '../../state/hooks.tsx'
import { isShownPlanEditable } from '../../state/visibility.ts'
import { t } from '../../ui/i18n/translate.ts'
import { createLazyComponent } from '../../ui/lazy-import.tsx'
import { TabGroup, TabList, TabPanel } from '../../ui/Tabs.tsx'

const NodeResult = createLazyComponent(async () => (await import('./NodeResult.tsx')).NodeResult)
const RunResult = createLazyComponent(async () => (await import('./RunResult.tsx')).RunResult)
const SourceView = createLazyComponent(async () => (await import('./SourceView.tsx')).SourceView)

const WITHOUT_TAB_ROLE = { role: undefined, 'aria-labelledby': undefined }

export function Inspector(): ReactNode {
  const selected = useView((view) => view.selected)
  const edge = useView((view) => view.selectedEdge)
  const run = useShownRun()
  const editable = useDerivedState(isShownPlanEditable)
  const planId = usePlan((plan) => plan.id)
  // The tab selection applies to one run only. The next run opens on the Result tab.
  const [settingsTabRun, setSettingsTabRun] = useState<object | null>(null)
  const [id] = selected
  const node = useOptionalRun(({ history, seq }) => {
    const runNode = id === undefined ? undefined : history.state.findNode(id)
    return runNode && runNode.addedAt <= seq ? runNode : undefined
  })
  const isInDraft = usePlan(({ draft }) => id !== undefined && findDraftNode(draft, toPlanId(id)) !== undefined)
  const isAtBreakpoint = useNodeState(node).phase === 'held'
  const tab = run && (isAtBreakpoint || settingsTabRun !== run.history) ? 'result' : 'settings'

  const hasTabs = run !== null && !edge

  function renderBody(): ReactNode {
    if (selected.length > 1) {
      return (
        <div className="section-body">
          <p>{t('inspector.selectedCount', { count: selected.length })}</p>
          <CommandButton id="race" variant="small" />
          <CommandButton id="group" variant="small" />
          <CommandButton id="duplicate" variant="small" />
          <CommandButton id="remove" variant="small" />
        </div>
      )
    }
    if (edge)
      return editable ? (
        <Slot key={edge} name="inspector.edgeForm" edge={edge} />
      ) : (
        <p className="empty edit-hint">{t('inspector.pressEdit')}</p>
      )
    if (run && tab === 'result') {
      if (id === undefined) return <RunResult history={run.history} />
      return node ? (
        <NodeResult key={id} history={run.history} node={node} />
      ) : (
        <p className="empty">{t('inspector.nodeNotInRun')}</p>
      )
    }
    if (run && (!editable || (id !== undefined && !isInDraft)))
      return <SourceView value={node?.spec.source ?? run.history.state.header.plan} />
    return isInDraft ? (
      <Slot key={planId} name="inspector.nodeForm" id={toPlanId(id!)} />
    ) : (
      <Slot key={planId} name="inspector.planForm" />
    )
  }

  return (
    <TabGroup current={tab} onChange={(next) => setSettingsTabRun(next === 'settings' ? run!.history : null)}>
      <aside className="inspector" aria-label={t('inspector.label')}>
        <div className="inspector-head">
          <h2 className="clip">
            {selected.length > 1 ? (
              t('inspector.selection')
            ) : edge ? (
              t('inspector.edge')
            ) : (run || isInDraft) && id !== undefined ? (
              <code>{id}</code>
            ) : run ? (
              t('common.thisRun')
            ) : (
              t('common.thisPlan')
            )}
          </h2>
          {hasTabs && (
            <TabList
              label={t('inspector.label')}
              tabs={[
                ['result', t('common.result')],
                ['settings', t('common.settings')],
              ]}
            />
          )}
          {(edge || (isInDraft && tab === 'settings' && selected.length === 1)) && <CommandButton id="remove" />}
        </div>
        <TabPanel value={tab} className="inspector-body" {...(!hasTabs && WITHOUT_TAB_ROLE)}>
          {renderBody()}
        </TabPanel>
      </aside>
    </TabGroup>
  )
}
