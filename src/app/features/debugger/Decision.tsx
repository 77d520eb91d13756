import { useState, type ReactNode } from 'react'
import type { RunNode } from '../../../core/log/run-node.ts'
import type { Json } from '../../../plan/values/json.ts'
import { useDerivedState, useOptionalRun, useRunSession, useWorkspace } from '../../state/hooks.tsx'
import { submitAnswer } from '../../state/runs/run-commands.ts'
import { useTypedText } from '../../state/typed-text.ts'
import { getRunOrigin } from '../../state/visibility.ts'
import { t } from '../../ui/i18n/translate.ts'
import { createLazyComponent } from '../../ui/lazy-import.tsx'

const SucceededDialog = createLazyComponent(async () => (await import('./SucceededDialog.tsx')).SucceededDialog)

/**
 * The buttons for a node that awaits a user's decision. Shown only while `node` is still in `phase`, and not when
 * replaying that event.
 */
export function Decision({ node, phase }: { node: RunNode; phase: 'approval' | 'cut_off' }): ReactNode {
  const workspace = useWorkspace()
  const isAwaitingDecision = useOptionalRun(
    ({ history }) =>
      node.phase === phase &&
      !(history.state.header.mode === 'simulated' && node.spec.source.simulate?.approve !== undefined),
  )
  const runId = useRunSession()?.id ?? ''
  const [note] = useTypedText(['note', runId, node.id], '')
  const origin = useDerivedState(getRunOrigin)
  const [isEnteringOutput, setIsEnteringOutput] = useState(false)
  if (!isAwaitingDecision || origin !== 'page') return null
  const isApproval = phase === 'approval'
  const submitOutput = (output: Json): void => {
    setIsEnteringOutput(false)
    void submitAnswer(workspace, node.id, { output })
  }
  return (
    <div className="decision nodrag">
      <button
        className={isApproval ? 'primary' : undefined}
        onClick={() => void submitAnswer(workspace, node.id, { yes: true, note })}
      >
        {isApproval ? t('common.approve') : t('debugger.callAgain')}
      </button>
      {!isApproval && <button onClick={() => setIsEnteringOutput(true)}>{t('debugger.callSucceeded')}</button>}
      <button onClick={() => void submitAnswer(workspace, node.id, { yes: false, note })}>
        {isApproval ? t('common.reject') : t('debugger.markFailed')}
      </button>
      {isEnteringOutput && (
        <SucceededDialog
          runId={runId}
          nodeId={node.id}
          onSubmit={submitOutput}
          onClose={() => setIsEnteringOutput(false)}
        />
      )}
    </div>
  )
}
