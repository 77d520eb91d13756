import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatMs } from '../../../plan/values/duration.ts'
import { jsonEquals } from '../../../plan/values/json.ts'
import { getDefaultInput } from '../../state/debug-settings.ts'
import { useDebugSettings, usePlan, useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { InputBatch, isRowOutdated, type BatchRow } from '../../state/inputs/batch.ts'
import { startRun } from '../../state/runs/run-commands.ts'
import { openStoredRun } from '../../state/runs/run-files.ts'
import { useTypedText } from '../../state/typed-text.ts'
import { formatPreview } from '../../ui/card-text.ts'
import { Dialog } from '../../ui/Dialog.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { IconButton } from '../../ui/IconButton.tsx'
import { StatusLabel } from '../../ui/status.tsx'
import { InputForm, parseInputForm, toFormValues, type InputFormValues } from './InputForm.tsx'
import './inputs.css'

export function InputDialog(): ReactNode {
  const workspace = useWorkspace()
  const draft = usePlan((plan) => plan.draft)
  const earlierTurns = useDebugSettings((debugSettings) => debugSettings.earlierTurns)
  const defaults = getDefaultInput(draft, earlierTurns) ?? {}
  const planId = usePlan(({ id }) => id)
  const savedInputs = useDebugSettings((debugSettings) => debugSettings.inputs)
  const inputBatch = workspace.getExtension(InputBatch)
  const batch = useStoreState(inputBatch, (state) => state)
  const [entries, setEntries] = useTypedText<[string, string][]>(['input', planId], [])
  const formValues: InputFormValues = new Map(entries)
  const setFormValues = (next: InputFormValues): void => setEntries([...next])
  const { input, errors } = parseInputForm(defaults, formValues)
  const rows = batch.planId === planId ? batch.rows : []
  const cancelAndClose = (): void => (inputBatch.cancelBatch(), workspace.view.closeDialog())
  const buttons = (
    <>
      <button onClick={cancelAndClose}>{t('common.close')}</button>
      {batch.busy ? (
        <button onClick={() => inputBatch.cancelBatch()}>{t('common.cancel')}</button>
      ) : (
        savedInputs.length > 0 && (
          <button onClick={() => void inputBatch.runBatch(savedInputs)}>{t('runs.runAllInputs')}</button>
        )
      )}
    </>
  )
  return (
    <Dialog wide title={t('runs.inputTitle')} onClose={cancelAndClose} buttons={buttons}>
      <InputForm defaults={defaults} formValues={formValues} onChange={setFormValues} />
      <div className="button-row">
        <button
          className="primary"
          disabled={errors.size > 0 || batch.busy}
          onClick={() => (workspace.view.closeDialog(), void startRun(workspace, { input }))}
        >
          {t('runs.runWithInput')}
        </button>
        <button
          disabled={errors.size > 0 || savedInputs.some((other) => jsonEquals(other, input))}
          onClick={() => workspace.plan.debugSettings.setSavedInputs([...savedInputs, input])}
        >
          {t('runs.saveInput')}
        </button>
      </div>
      {savedInputs.length === 0 ? (
        <p className="hint">{t('runs.savedInputsHint')}</p>
      ) : (
        <table className="input-table">
          <thead>
            <tr>
              {[
                t('runs.savedInput'),
                rows[0]?.simulated ? t('runs.simulatedResult') : t('common.result'),
                t('runs.pathTaken'),
                t('common.answer'),
                t('runs.time'),
                t('common.tokens'),
              ].map((title) => (
                <th key={title} scope="col">
                  {title}
                </th>
              ))}
              <td />
            </tr>
          </thead>
          <tbody>
            {savedInputs.map((savedInput, index) => (
              <tr key={index}>
                <th scope="row">
                  <button
                    className="link clip"
                    title={t('runs.loadInput')}
                    onClick={() => setFormValues(toFormValues(savedInput))}
                  >
                    {formatPreview(savedInput)}
                  </button>
                </th>
                <ResultCells row={rows.find((row) => jsonEquals(row.input, savedInput))} />
                <td>
                  <IconButton
                    icon={X}
                    label={t('common.remove', { name: index + 1 })}
                    disabled={batch.busy}
                    onClick={() => workspace.plan.debugSettings.setSavedInputs(savedInputs.toSpliced(index, 1))}
                  />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Dialog>
  )
}

function ResultCells({ row }: { row: BatchRow | undefined }): ReactNode {
  const workspace = useWorkspace()
  const busy = useStoreState(workspace.getExtension(InputBatch), (batch) => batch.busy)
  const draft = usePlan((plan) => plan.draft)
  useDebugSettings((debugSettings) => debugSettings.pins)
  if (!row)
    return (
      <td colSpan={5} className="hint">
        {busy && '…'}
      </td>
    )
  const openRun = (): void =>
    void openStoredRun(workspace, row.runId).then(
      () => workspace.view.closeDialog(),
      workspace.notices.createErrorReporter(t('runs.cannotShow')),
    )
  return (
    <>
      <td>
        <button className="link" disabled={busy} title={t('runs.openRun')} onClick={openRun}>
          <StatusLabel status={row.status} />
        </button>
        {isRowOutdated(workspace, row, draft) && (
          <span className="outdated-mark" title={t('runs.planChangedHint')}>
            {t('runs.planChanged')}
          </span>
        )}
      </td>
      <td className="clip" title={row.path}>
        {row.path}
      </td>
      <td className="clip" title={row.answer}>
        {row.answer}
      </td>
      <td>{formatMs(row.duration)}</td>
      <td>{row.tokens}</td>
    </>
  )
}
