import { useMemo, type ReactNode } from 'react'
import type { NodeState } from '../../../core/log/node-state.ts'
import type { RunNode } from '../../../core/log/run-node.ts'
import type { Act } from '../../../core/scheduler/breakpoints.ts'
import { executeCommand } from '../../state/commands.ts'
import { useRun, useRunSession, useWorkspace } from '../../state/hooks.tsx'
import type { EditTarget } from '../../state/pending-edits.ts'
import { applyEdits } from '../../state/runs/held-edits.ts'
import { t } from '../../ui/i18n/translate.ts'
import { getNextCallParams } from './next-call-params.ts'
import { ValueEditor } from './ValueEditor.tsx'

/**
 * The interventions for a `node` that is paused at a breakpoint. Shown only at the end of a hosted run, and not when
 * replaying that event.
 */
export function HeldPanel({ node, state }: { node: RunNode; state: NodeState }): ReactNode {
  const workspace = useWorkspace()
  const isLive = useRun(({ executor, seq, length }) => executor === 'worker' && seq === length)
  const runId = useRunSession()!.id
  const params = useMemo(() => (state.held ? getNextCallParams(node) : undefined), [node, state])
  const { held } = state
  if (!held || !isLive) return null
  const sendIntervention = (intervention: Act): Promise<void> =>
    workspace.getService('runWorker').act(node.id, intervention)
  const getTarget = (kind: 'params' | 'output'): EditTarget => ({ kind, scope: runId, node: node.id })
  async function interveneWithEdits(intervention: Act): Promise<void> {
    const typedParams = workspace.pendingEdits.get(getTarget('params'))
    if (intervention.kind === 'retry' && typedParams && !(await applyEdits(workspace, [typedParams]))) return
    await sendIntervention(intervention)
    // Skipping or failing the node discards its pending edits.
    if (intervention.kind !== 'retry')
      for (const kind of ['params', 'output'] as const) workspace.pendingEdits.discard(getTarget(kind))
  }
  const renderButton = (label: string, intervention: Act): ReactNode => (
    <button
      className="small"
      onClick={() =>
        void interveneWithEdits(intervention).catch(
          workspace.notices.createErrorReporter(t('common.actionFailed', { action: label })),
        )
      }
    >
      {label}
    </button>
  )
  return (
    <div className="held-panel">
      {held.error !== null && <p className="callout error">{held.error}</p>}
      <div className="button-row">
        <button className="small primary" onClick={() => void executeCommand(workspace, 'run')}>
          {t('debugger.continue')}
        </button>
        {held.at !== 'before' && params !== undefined && renderButton(t('debugger.retry'), { kind: 'retry' })}
        {renderButton(t('common.skip'), { kind: 'skip' })}
        {held.at !== 'failure' && renderButton(t('debugger.forceFailure'), { kind: 'fail' })}
      </div>
      {params !== undefined && (
        <ValueEditor
          target={getTarget('params')}
          label={t('debugger.editParams')}
          value={params}
          action={t('debugger.setParams')}
          onApply={(edited) => sendIntervention({ kind: 'params', params: edited })}
        />
      )}
      <ValueEditor
        target={getTarget('output')}
        label={t('debugger.editOutput')}
        value={held.output}
        action={t('debugger.useOutput')}
        onApply={(output) => sendIntervention({ kind: 'output', output })}
      />
    </div>
  )
}
