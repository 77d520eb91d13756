import { Download, FileText, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { KnowledgeDocument } from '../../../tools/builtin/knowledge/store.ts'
import type { ListedDocument } from '../../services/workers/tools-worker.ts'
import { useWorkspace } from '../../state/hooks.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { IconButton } from '../../ui/IconButton.tsx'
import { DocumentView, downloadDocument } from './DocumentView.tsx'

interface Props {
  documents: ListedDocument[]
  onRemove: (title: string) => void
  onError: (error: unknown) => void
}

export function DocumentList({ documents, onRemove, onError }: Props): ReactNode {
  const workspace = useWorkspace()
  // The view closes when `documents` changes, since its text may have been replaced.
  const [opened, setOpened] = useState<{ document: KnowledgeDocument; documents: ListedDocument[] }>()
  const loadDocument = (title: string, onLoad: (document: KnowledgeDocument) => void): void =>
    void workspace.getService('toolsWorker').getDocument(title).then(onLoad, onError)
  if (opened?.documents === documents)
    return <DocumentView document={opened.document} onClose={() => setOpened(undefined)} />
  return (
    <ul className="toolbox-list" aria-label={t('settings.documents')}>
      {documents.map(({ title, length }) => (
        <li key={title} className="document-row">
          <FileText size={14} />
          <button
            className="link clip"
            onClick={() => loadDocument(title, (document) => setOpened({ document, documents }))}
          >
            {title}
          </button>
          <span className="hint">{t('common.characterCount', { count: length })}</span>
          <IconButton
            icon={Download}
            label={t('settings.downloadDocument', { name: title })}
            onClick={() => loadDocument(title, downloadDocument)}
          />
          <IconButton icon={X} label={t('common.remove', { name: title })} onClick={() => onRemove(title)} />
        </li>
      ))}
    </ul>
  )
}
