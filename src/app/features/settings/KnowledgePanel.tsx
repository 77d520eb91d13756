import { FilePlus } from 'lucide-react'
import { useEffect, useRef, useState, type ReactNode } from 'react'
import type { KnowledgeDocument } from '../../../tools/builtin/knowledge/store.ts'
import type { ItemResult, ListedDocument } from '../../services/workers/tools-worker.ts'
import { useWorkspace } from '../../state/hooks.tsx'
import { isRemoteTool } from '../../state/tool-list.ts'
import { t } from '../../ui/i18n/translate.ts'
import { ConflictPrompt, type ConflictChoice } from './ConflictPrompt.tsx'
import { DocumentList } from './DocumentList.tsx'
import { SearchResults } from './SearchResults.tsx'
import { useBatchTask } from './use-batch-task.ts'
import { useFileDrop } from './use-file-drop.ts'
import './toolbox.css'

export function KnowledgePanel(): ReactNode {
  const workspace = useWorkspace()
  return isRemoteTool(workspace, 'rag_search') ? (
    <p className="empty">{t('settings.knowledgeFromCommandLine')}</p>
  ) : (
    <PageKnowledge />
  )
}

function PageKnowledge(): ReactNode {
  const toolsWorker = useWorkspace().getService('toolsWorker')
  const [documents, setDocuments] = useState<ListedDocument[]>()
  const [undoable, setUndoable] = useState<{ message: string; undo: () => Promise<unknown> }>()
  const [conflicts, setConflicts] = useState<KnowledgeDocument[]>([])
  const [query, setQuery] = useState('')
  const fileInput = useRef<HTMLInputElement>(null)
  const { busy, errorText, runTask } = useBatchTask()
  const applyChange = (action: () => Promise<ItemResult<KnowledgeDocument>[] | void>): void =>
    void runTask(async () => {
      const results = await action()
      setDocuments(await toolsWorker.listDocuments())
      return results ?? []
    }).then((added) =>
      setConflicts((pendingConflicts) => [
        ...new Map([...pendingConflicts, ...added].map((file) => [file.title, file])).values(),
      ]),
    )
  const addFiles = (files: File[]): void => applyChange(() => toolsWorker.addFiles(files))
  const removeDocument = async (title: string): Promise<void> => {
    const removed = await toolsWorker.remove(title)
    setUndoable(
      removed && {
        message: t('settings.documentRemoved', { name: title }),
        undo: () => toolsWorker.addDocument(removed),
      },
    )
  }
  const resolveConflict = async (file: KnowledgeDocument, choice: ConflictChoice): Promise<void> => {
    if (choice === 'keep both') await toolsWorker.addDocument(file)
    if (choice === 'replace') {
      const replaced = await toolsWorker.replaceDocument(file)
      setUndoable(
        replaced && {
          message: t('settings.documentReplaced', { name: file.title }),
          undo: () => toolsWorker.replaceDocument(replaced),
        },
      )
    }
    setConflicts((pendingConflicts) => pendingConflicts.filter((other) => other !== file))
  }
  const isDragging = useFileDrop(addFiles)
  // oxlint-disable-next-line react/exhaustive-deps -- once, when the panel opens
  useEffect(() => applyChange(async () => {}), [])
  return (
    <>
      <div className={isDragging ? 'drop-zone dragging' : 'drop-zone'}>
        <p>
          {t('settings.dropFiles')}
          <span className="hint">{t('settings.knowledgeHint')}</span>
        </p>
        <button disabled={busy} onClick={() => fileInput.current!.click()}>
          <FilePlus size={14} />
          {t('settings.addFiles')}
        </button>
        <input
          ref={fileInput}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            addFiles([...target.files!])
            target.value = ''
          }}
        />
      </div>
      {errorText && (
        <p className="callout error" role="alert">
          {errorText}
        </p>
      )}
      {conflicts.map((file) => (
        <ConflictPrompt
          key={file.title}
          title={file.title}
          onChoose={(choice) => applyChange(() => resolveConflict(file, choice))}
        />
      ))}
      {undoable && (
        <p className="hint" role="status">
          {undoable.message}{' '}
          <button
            className="link"
            onClick={() => applyChange(() => undoable.undo().then(() => setUndoable(undefined)))}
          >
            {t('common.undo')}
          </button>
        </p>
      )}
      {documents?.length === 0 && <p className="empty">{t('settings.noDocuments')}</p>}
      {!!documents?.length && (
        <>
          <input
            type="search"
            aria-label={t('settings.testSearch')}
            placeholder={t('settings.testSearch')}
            value={query}
            onChange={({ target }) => setQuery(target.value)}
          />
          {query.trim() ? (
            <SearchResults query={query} documents={documents} />
          ) : (
            <DocumentList
              documents={documents}
              onRemove={(title) => applyChange(() => removeDocument(title))}
              onError={(error) => applyChange(() => Promise.reject(error))}
            />
          )}
        </>
      )}
    </>
  )
}
