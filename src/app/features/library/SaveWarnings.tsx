import type { ReactNode } from 'react'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { downloadDocument } from '../../state/library/plan-export.ts'
import type { PlanDocument } from '../../state/plan-document.ts'
import { t } from '../../ui/i18n/translate.ts'

interface WarningProps {
  title: string
  lines: readonly string[]
  /** The unsaved plans, to offer as downloads. */
  documents: readonly PlanDocument[]
}

function Warning({ title, lines, documents }: WarningProps): ReactNode {
  const workspace = useWorkspace()
  return (
    <div className="notice error" role="alert">
      <div>
        <strong>{title}</strong>
        {lines.map((line) => (
          <p key={line}>{line}</p>
        ))}
        {documents.length > 0 && (
          <button onClick={() => documents.forEach((document) => void downloadDocument(workspace, document))}>
            {t('common.downloadIt')}
          </button>
        )}
      </div>
    </div>
  )
}

/** Shows a warning for each save error until that error is resolved. The warnings cannot be dismissed. */
export function SaveWarnings(): ReactNode {
  const { saveStatus } = useWorkspace()
  const { filePlan, storageError } = useStoreState(saveStatus, (state) => state)
  const retryNote = t('library.savingResumes')
  return (
    <>
      {storageError && (
        <Warning
          title={t('library.saveFailed')}
          lines={[storageError.message, retryNote]}
          documents={storageError.documents}
        />
      )}
      {filePlan?.error !== undefined && (
        <Warning
          title={t('library.fileSaveFailed', { name: filePlan.name })}
          lines={[filePlan.error, retryNote]}
          documents={saveStatus.hasUnsavedFileEdits() ? [filePlan.document] : []}
        />
      )}
    </>
  )
}
