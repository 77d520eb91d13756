import { ArrowLeft, Download } from 'lucide-react'
import type { ReactNode } from 'react'
import type { KnowledgeDocument } from '../../../tools/builtin/knowledge/store.ts'
import { downloadFile } from '../../ui/download.ts'
import { t } from '../../ui/i18n/translate.ts'
import { IconButton } from '../../ui/IconButton.tsx'

/** Laying out longer text would block the main thread. */
const MAX_SHOWN_LENGTH = 200_000

export function downloadDocument({ title, text }: KnowledgeDocument): void {
  downloadFile(/\.[a-z\d]{1,8}$/i.test(title) ? title : `${title}.md`, [text])
}

export function DocumentView({ document, onClose }: { document: KnowledgeDocument; onClose: () => void }): ReactNode {
  const { title, text } = document
  return (
    <section className="toolbox-list document-view" aria-label={title}>
      <div className="document-row">
        <IconButton icon={ArrowLeft} label={t('settings.backToDocuments')} autoFocus onClick={onClose} />
        <strong className="clip">{title}</strong>
        <span className="hint">
          {text.length > MAX_SHOWN_LENGTH && t('settings.documentTruncated', { count: MAX_SHOWN_LENGTH })}
        </span>
        <IconButton
          icon={Download}
          label={t('settings.downloadDocument', { name: title })}
          onClick={() => downloadDocument(document)}
        />
      </div>
      <pre tabIndex={0}>{text.slice(0, MAX_SHOWN_LENGTH)}</pre>
    </section>
  )
}
