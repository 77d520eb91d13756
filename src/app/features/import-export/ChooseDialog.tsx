import { memo, useEffect, useMemo, useState, type KeyboardEvent, type ReactNode } from 'react'
import type { EntryValidationSummary } from '../../../formats/entry-reader.ts'
import { getFormatLabel } from '../../../formats/registry.ts'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { ImportBatchStore } from '../../state/library/import-batch.ts'
import { openBatchEntry } from '../../state/library/import-file.ts'
import { Dialog } from '../../ui/Dialog.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { StatusLabel } from '../../ui/status.tsx'
import { VirtualList } from '../../ui/VirtualList.tsx'
import './choose.css'

/** Lists the plans or traces of an imported file. Only the visible rows are validated. */
export function ChooseDialog(): ReactNode {
  const workspace = useWorkspace()
  const batchStore = workspace.getExtension(ImportBatchStore)
  const closeDialog = (): void => batchStore.setChooserOpen(false)
  const { name, format, titles, areTraces } = useStoreState(batchStore, ({ batch }) => batch!)
  const [query, setQuery] = useState('')
  const [activeRow, setActiveRow] = useState(() => batchStore.state.current ?? 0)
  const matchingIndexes = useMemo(() => {
    const words = query.toLowerCase().split(/\s+/)
    const texts = titles.map((title, index) => `#${index + 1} ${title.toLowerCase()}`)
    return [...texts.keys()].filter((index) => words.every((word) => texts[index]!.includes(word)))
  }, [titles, query])

  const openEntryAt = (index: number | undefined): void => {
    if (index === undefined) return
    closeDialog()
    openBatchEntry(workspace, index).catch(
      workspace.notices.createErrorReporter(t('common.cannotOpen', { name: `${name}#${index + 1}` })),
    )
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key } = event
    if (event.nativeEvent.isComposing || !['Enter', 'ArrowDown', 'ArrowUp'].includes(key)) return
    event.preventDefault()
    if (key === 'Enter') openEntryAt(matchingIndexes[activeRow])
    else setActiveRow(Math.max(0, Math.min(matchingIndexes.length - 1, activeRow + (key === 'ArrowUp' ? -1 : 1))))
  }
  const messageValues = { name, count: titles.length, format: getFormatLabel(format) }
  return (
    <Dialog
      wide
      title={areTraces ? t('files.chooseTrace') : t('files.choosePlan')}
      onClose={closeDialog}
      buttons={
        <>
          <button onClick={closeDialog}>{t('common.cancel')}</button>
          <button
            className="primary"
            disabled={matchingIndexes.length === 0}
            onClick={() => openEntryAt(matchingIndexes[activeRow])}
          >
            {t('common.open')}
          </button>
        </>
      }
    >
      <p className="hint">{t(areTraces ? 'files.traceCount' : 'files.planCount', messageValues)}</p>
      <input
        aria-label={t('files.filter')}
        placeholder={t('files.filter')}
        value={query}
        onChange={({ target }) => (setQuery(target.value), setActiveRow(0))}
        onKeyDown={onKeyDown}
      />
      <VirtualList
        className="choices"
        label={name}
        count={matchingIndexes.length}
        activeIndex={activeRow}
        renderRow={(rowIndex) => (
          <button
            className="list-row"
            aria-current={rowIndex === activeRow}
            onClick={() => openEntryAt(matchingIndexes[rowIndex])}
          >
            <span className="hint choice-number">#{matchingIndexes[rowIndex]! + 1}</span>
            <span className="clip">{titles[matchingIndexes[rowIndex]!]}</span>
            {!areTraces && <PlanValidationStatus key={matchingIndexes[rowIndex]} index={matchingIndexes[rowIndex]!} />}
          </button>
        )}
      >
        {matchingIndexes.length === 0 && <p className="empty">{t('common.noMatches')}</p>}
      </VirtualList>
    </Dialog>
  )
}

const PlanValidationStatus = memo(function PlanValidationStatus({ index }: { index: number }): ReactNode {
  const { reader } = useStoreState(useWorkspace().getExtension(ImportBatchStore), ({ batch }) => batch!)
  const [summary, setSummary] = useState<EntryValidationSummary>()
  useEffect(() => void reader.validateEntry(index).then(setSummary), [reader, index])
  if (!summary) return null
  const { nodeCount: nodes, errorCount: errors } = summary
  const statusText =
    nodes === null ? t('files.unreadable') : errors ? t('files.errorCount', { count: errors }) : t('files.valid')
  return (
    <>
      <span className="hint choice-size">{nodes !== null && t('files.nodeCount', { count: nodes })}</span>
      <StatusLabel status={errors ? 'failed' : 'done'} label={statusText} />
    </>
  )
})
