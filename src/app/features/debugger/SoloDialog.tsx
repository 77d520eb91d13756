import { useState, type ReactNode } from 'react'
import { SOLO_NODE_ID } from '../../../analysis/fork/solo.ts'
import type { RunNode } from '../../../core/log/run-node.ts'
import { mayHaveTakenEffect } from '../../../core/log/side-effects.ts'
import { readRun } from '../../../formats/run-file/run-file.ts'
import { toText } from '../../../plan/expressions/template.ts'
import { isObject, type Json, type JsonObject } from '../../../plan/values/json.ts'
import { useWorkspace } from '../../state/hooks.tsx'
import { getCallPermissions } from '../../state/runs/required-permissions.ts'
import { ensureConsent } from '../../state/runs/run-commands.ts'
import { getRunSetup } from '../../state/runs/run-setup.ts'
import { useTypedText } from '../../state/typed-text.ts'
import { Dialog } from '../../ui/Dialog.tsx'
import { Field } from '../../ui/Field.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { getNextCallParams } from './next-call-params.ts'
import { NodeOutcome } from './NodeOutcome.tsx'
import { ValueEditor } from './ValueEditor.tsx'

/** Reruns the selected node with its recorded or edited params, and shows the recorded and new results side by side. */
export function SoloDialog(): ReactNode {
  const workspace = useWorkspace()
  const [run] = useState(() => workspace.run!.state)
  const { state } = run.history
  const [node] = useState(() => state.findNode(workspace.view.state.selected[0]!)!)
  const [recordedParams] = useState(() => getNextCallParams(node) ?? {})
  const [result, setResult] = useState<RunNode | 'busy' | Error>()
  const simulated = state.header.mode === 'simulated'
  const isRepeat = mayHaveTakenEffect(state, node)
  const [isRepeatConfirmed, setIsRepeatConfirmed] = useState(false)
  const isDisabled = isRepeat && !isRepeatConfirmed
  const action = simulated ? t('debugger.simulateCall') : t('debugger.callForReal')

  async function callNode(params: Json): Promise<void> {
    const { work } = node.spec
    if (
      result === 'busy' ||
      (work.kind === 'call' && !(await ensureConsent(workspace, run, () => getCallPermissions(work.tool, params))))
    )
      return
    setIsRepeatConfirmed(false)
    setResult('busy')
    setResult(
      await workspace
        .getService('runWorker')
        .runSolo(state.header.id, node.id, params, getRunSetup(workspace))
        .then(
          (file) => readRun(file).findNode(SOLO_NODE_ID)!,
          (error: Error) => error,
        ),
    )
  }
  function closeSoloDialog(): void {
    void workspace.getService('runWorker').stopSolo()
    workspace.view.closeDialog()
  }

  return (
    <Dialog
      wide
      title={t('debugger.soloTitle', { id: node.id })}
      onClose={closeSoloDialog}
      buttons={<button onClick={closeSoloDialog}>{result === 'busy' ? t('common.cancel') : t('common.close')}</button>}
    >
      {isRepeat && (
        <div className="callout warning">
          <p>{t('debugger.soloEffectWarning')}</p>
          <label className="check">
            <input
              type="checkbox"
              checked={isRepeatConfirmed}
              onChange={({ target }) => setIsRepeatConfirmed(target.checked)}
            />
            {t('debugger.repeatEffect')}
          </label>
        </div>
      )}
      {node.spec.source.type === 'think' && isObject(recordedParams) ? (
        <ThinkParamsForm
          textKey={['solo', state.header.id, node.id]}
          params={recordedParams}
          action={action}
          isDisabled={isDisabled}
          onApply={callNode}
        />
      ) : (
        <ValueEditor
          target={{ kind: 'dialog', scope: state.header.id, node: node.id, path: ['solo'] }}
          label={t('common.params')}
          value={recordedParams}
          action={action}
          isDisabled={isDisabled}
          onApply={callNode}
        />
      )}
      <div className="side-by-side">
        <NodeOutcome title={simulated ? t('debugger.asSimulated') : t('debugger.asRecorded')} node={node} />
        {result instanceof Error ? (
          <p className="callout error">{result.message}</p>
        ) : typeof result === 'object' ? (
          <NodeOutcome title={simulated ? t('debugger.simulatedSoloResult') : t('debugger.soloResult')} node={result} />
        ) : (
          <p className="empty">{result ? t('status.running') : t('debugger.soloHint')}</p>
        )}
      </div>
    </Dialog>
  )
}

function ThinkParamsForm({
  textKey,
  params,
  action,
  isDisabled,
  onApply,
}: {
  textKey: string[]
  params: JsonObject
  action: string
  isDisabled: boolean
  onApply: (params: Json) => unknown
}): ReactNode {
  const { model: recordedModel, ...otherParams } = params
  const [prompt, setPrompt] = useTypedText([...textKey, 'prompt'], toText(params.prompt ?? null))
  const [model, setModel] = useTypedText([...textKey, 'model'], toText(recordedModel ?? null))
  return (
    <div className="value-editor">
      <Field label={t('debugger.askModel')}>
        <textarea value={prompt} onChange={({ target }) => setPrompt(target.value)} />
      </Field>
      <Field label={t('common.model')}>
        <input
          className="code"
          placeholder={t('debugger.defaultModel')}
          value={model}
          onChange={({ target }) => setModel(target.value)}
        />
      </Field>
      <button
        className="small"
        disabled={isDisabled}
        onClick={() => onApply({ ...otherParams, prompt, ...(model && { model }) })}
      >
        {action}
      </button>
    </div>
  )
}
