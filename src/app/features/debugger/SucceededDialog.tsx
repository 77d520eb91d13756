import type { ReactNode } from 'react'
import { createPortal } from 'react-dom'
import type { Json } from '../../../plan/values/json.ts'
import { t } from '../../ui/i18n/translate.ts'
import { Dialog } from '../../ui/Dialog.tsx'
import { ValueEditor } from './ValueEditor.tsx'

interface Props {
  runId: string
  nodeId: string
  onSubmit: (output: Json) => void
  onClose: () => void
}

/**
 * Asks for the output of a call that the user knows succeeded. Rendered in a portal, outside the canvas's gesture
 * handlers.
 */
export function SucceededDialog({ runId, nodeId, onSubmit, onClose }: Props): ReactNode {
  return createPortal(
    <Dialog
      title={t('debugger.succeededTitle', { id: nodeId })}
      onClose={onClose}
      buttons={<button onClick={onClose}>{t('common.cancel')}</button>}
    >
      <p className="hint">{t('debugger.succeededHint')}</p>
      <ValueEditor
        target={{ kind: 'dialog', scope: runId, node: nodeId, path: ['succeeded'] }}
        label={t('common.output')}
        value={null}
        action={t('debugger.markSucceeded')}
        onApply={onSubmit}
      />
    </Dialog>,
    document.body,
  )
}
