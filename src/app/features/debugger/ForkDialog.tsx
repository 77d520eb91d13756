import { Fragment, useMemo, useState, type ReactNode } from 'react'
import type { SideEffectChoices } from '../../../analysis/fork/fork-effects.ts'
import { draftFork, type ForkDraft } from '../../../analysis/fork/fork.ts'
import { describeProblem, isError } from '../../../plan/problem.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { getOwn } from '../../../plan/values/json.ts'
import { formatTruncatedList } from '../../../plan/values/suggestions.ts'
import { useWorkspace } from '../../state/hooks.tsx'
import { startFork } from '../../state/runs/run-commands.ts'
import { Dialog } from '../../ui/Dialog.tsx'
import { Field } from '../../ui/Field.tsx'
import { t, translateError } from '../../ui/i18n/translate.ts'
import { resolveChoices, SideEffects } from './SideEffects.tsx'
import { TranslatableError } from '../../../plan/messages/translatable-error.ts'

type ForkOrigin = 'node' | 'moment' | 'edits'

export function ForkDialog(): ReactNode {
  const workspace = useWorkspace()
  const [{ history, planId: runPlanId, seq, time, length }] = useState(() => workspace.run!.state)
  const [{ id: planId, checked }] = useState(() => workspace.plan.state)
  const { state } = history
  const [node] = useState(() => state.findNode(workspace.view.state.selected[0] ?? ''))
  const [origin, setOrigin] = useState<ForkOrigin>(seq < length ? 'moment' : node ? 'node' : 'edits')
  const [selectedChoices, setSelectedChoices] = useState<SideEffectChoices>({})
  const isActivePlan = runPlanId === planId
  const forkPoint = useMemo(
    () => ({
      from: origin === 'node' ? node?.id : undefined,
      at: origin === 'moment' ? seq : undefined,
      pins: isActivePlan ? workspace.plan.getActivePins() : undefined,
    }),
    [workspace, origin, node, seq, isActivePlan],
  )
  const preview = useMemo(() => {
    const planError = isActivePlan ? checked.problems.find(isError) : undefined
    try {
      return planError
        ? new TranslatableError(describeProblem(planError))
        : draftFork(state, { ...forkPoint, plan: isActivePlan ? checked : undefined })
    } catch (error) {
      return error as Error
    }
  }, [state, forkPoint, isActivePlan, checked])

  const forkDraft = preview instanceof Error ? null : preview
  const choices = forkDraft ? resolveChoices(forkDraft, selectedChoices) : {}
  const isReady = forkDraft?.rerun.length && forkDraft.repeats.every((id) => getOwn(choices, id))
  // Calls are grouped differently for each origin, so a choice for an old group would cover only part of a new one.
  const changeOrigin = (next: ForkOrigin): void => {
    setOrigin(next)
    setSelectedChoices({})
  }
  const confirmFork = (): void => {
    workspace.view.closeDialog()
    void startFork(workspace, { ...forkPoint, choices })
  }
  const buttons = (
    <>
      <button onClick={() => workspace.view.closeDialog()}>{t('common.cancel')}</button>
      <button className="primary" disabled={!isReady} onClick={confirmFork}>
        {t('fork.start')}
      </button>
    </>
  )
  return (
    <Dialog title={t('fork.title')} onClose={() => workspace.view.closeDialog()} buttons={buttons}>
      <p className="hint">{isActivePlan ? t('fork.withEdits') : t('fork.samePlan')}</p>
      <Field label={t('fork.startFrom')}>
        <select value={origin} onChange={({ target }) => changeOrigin(target.value as ForkOrigin)}>
          {node && <option value="node">{t('fork.fromNode', { id: node.id })}</option>}
          <option value="moment">{t('fork.fromTime', { time: formatMs(time) })}</option>
          <option value="edits">{t('fork.onlyEdited')}</option>
        </select>
      </Field>
      {preview instanceof Error && <p className="callout error">{translateError(preview)}</p>}
      {forkDraft && <ForkOutcome draft={forkDraft} choices={choices} />}
      {forkDraft && (
        <SideEffects
          calls={forkDraft}
          choices={choices}
          onChoose={(newChoices) => setSelectedChoices({ ...selectedChoices, ...newChoices })}
        />
      )}
    </Dialog>
  )
}

/** Lists what the fork will do with each node, given `choices`. */
function ForkOutcome({ draft, choices }: { draft: ForkDraft; choices: SideEffectChoices }): ReactNode {
  const repeats = new Set(draft.repeats)
  const {
    run = [],
    reuse = [],
    simulate = [],
    undecided = [],
  } = Object.groupBy(draft.rerun, (id) => {
    const choice = repeats.has(id) ? (getOwn(choices, id) ?? 'undecided') : 'repeat'
    return choice === 'repeat' ? 'run' : choice
  })
  const noRerun = repeats.size > 0 ? t('fork.nothing') : t('fork.nothingHint')
  const rows = [
    [t('fork.rerun'), formatTruncatedList(run) || noRerun],
    [t('fork.reused'), t('fork.reusedCount', { count: draft.reused + reuse.length })],
    [t('fork.notResent'), formatTruncatedList(reuse)],
    [t('common.simulated'), formatTruncatedList(simulate)],
    [t('fork.undecided'), formatTruncatedList(undecided)],
    [t('fork.pinned'), formatTruncatedList(Object.keys(draft.pins))],
  ]
  return (
    <dl className="facts">
      {rows.map(
        ([term, value]) =>
          value && (
            <Fragment key={term}>
              <dt>{term}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  )
}
