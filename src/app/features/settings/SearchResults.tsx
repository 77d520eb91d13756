import { useEffect, useState, type ReactNode } from 'react'
import type { KnowledgeSearchResult } from '../../../tools/builtin/rag-search/search.ts'
import type { ListedDocument } from '../../services/workers/tools-worker.ts'
import { useWorkspace } from '../../state/hooks.tsx'
import { t } from '../../ui/i18n/translate.ts'

const DEBOUNCE_MS = 120

/** Shows the `rag_search` results for `query`, and repeats the search when `documents` changes. */
export function SearchResults({ query, documents }: { query: string; documents: ListedDocument[] }): ReactNode {
  const workspace = useWorkspace()
  const [results, setResults] = useState<KnowledgeSearchResult>()
  useEffect(() => {
    const timer = setTimeout(() => void workspace.getService('toolsWorker').search(query).then(setResults), DEBOUNCE_MS)
    return () => clearTimeout(timer)
  }, [workspace, query, documents])
  if (!results) return null
  if (results.hits.length === 0) return <p className="empty">{t('common.noMatches')}</p>
  return (
    <ol className="toolbox-list" aria-label={t('settings.passages')} tabIndex={0}>
      {results.hits.map(({ title, text, score }, rank) => (
        <li key={rank} className="passage">
          <strong className="clip">{title}</strong>
          <span className="hint">{t('settings.score', { score })}</span>
          <p>{text}</p>
        </li>
      ))}
    </ol>
  )
}
