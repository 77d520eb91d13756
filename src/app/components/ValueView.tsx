import { ChevronDown, ChevronRight, Copy, Download, Link } from 'lucide-react'
import { useDeferredValue, useMemo, useState, type ReactNode } from 'react'
import { formatJsonPath, type Json } from '../../plan/values/json.ts'
import { useWorkspace } from '../state/hooks.tsx'
import type { Notices } from '../state/notices.ts'
import { formatPreview } from '../ui/card-text.ts'
import { downloadFile, toFileName } from '../ui/download.ts'
import { t } from '../ui/i18n/translate.ts'
import { IconButton } from '../ui/IconButton.tsx'
import {
  countEntries,
  formatRowPath,
  listVisibleRows,
  MAX_SEARCH_MATCHES,
  searchRows,
  type JsonRow,
} from '../ui/json-rows.ts'
import { ROW_HEIGHT, VirtualList } from '../ui/VirtualList.tsx'

const MAX_VISIBLE_ROWS = 14
const MAX_VISIBLE_CHARACTERS = 20_000

async function copyToClipboard(notices: Notices, text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text)
  } catch (error) {
    notices.createErrorReporter(t('common.copyFailed'))(error)
  }
}

/** Displays a JSON `value` of any size. `name` is the download's file name, and the default `root` of copied paths. */
export function ValueView({
  name,
  value,
  root = formatJsonPath([name]),
}: {
  name: string
  value: Json
  root?: string
}): ReactNode {
  const workspace = useWorkspace()
  const serializeValue = (): string => (typeof value === 'string' ? value : JSON.stringify(value, null, 2))
  return (
    <div className="value">
      <div className="value-tools">
        <IconButton
          icon={Copy}
          label={t('common.copy')}
          onClick={() => void copyToClipboard(workspace.notices, serializeValue())}
        />
        <IconButton
          icon={Download}
          label={t('common.download')}
          onClick={() => downloadFile(toFileName(name, typeof value === 'string' ? 'txt' : 'json'), [serializeValue()])}
        />
      </div>
      {countEntries(value) > 0 ? (
        <TreeView root={root} value={value} />
      ) : (
        <TextView text={typeof value === 'string' && value ? value : JSON.stringify(value)} />
      )}
    </div>
  )
}

function TextView({ text }: { text: string }): ReactNode {
  return (
    <pre tabIndex={0}>
      {text.slice(0, MAX_VISIBLE_CHARACTERS)}
      {text.length > MAX_VISIBLE_CHARACTERS && (
        <span className="hint">
          {t('values.omittedCharacters', {
            count: text.length - MAX_VISIBLE_CHARACTERS,
          })}
        </span>
      )}
    </pre>
  )
}

function TreeView({ root, value }: { root: string; value: Json }): ReactNode {
  const workspace = useWorkspace()
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map())
  const [searchText, setSearchText] = useState('')
  const [selectedRow, setSelectedRow] = useState<JsonRow>()
  const query = useDeferredValue(searchText)
  const tree = useMemo(() => listVisibleRows(value, toggled), [value, toggled])
  const searchResult = useMemo(() => (query ? searchRows(value, query) : null), [value, query])
  const rows = searchResult?.rows ?? tree
  const isSearchable =
    tree.length > MAX_VISIBLE_ROWS / 2 || tree.some((row) => !row.open && countEntries(row.value) > 0)
  const renderRow = (index: number): ReactNode => {
    const row = rows[index]!
    const hasChildren = countEntries(row.value) > 0
    const Chevron = row.open ? ChevronDown : ChevronRight
    const onClick = (): void =>
      hasChildren && !searchResult
        ? setToggled(new Map(toggled).set(formatRowPath(row), !row.open))
        : setSelectedRow(row === selectedRow ? undefined : row)
    return (
      <div className="list-row json-row" style={{ paddingLeft: 4 + row.depth * 12 }} aria-current={row === selectedRow}>
        <button aria-expanded={hasChildren ? row.open : undefined} onClick={onClick}>
          {hasChildren ? <Chevron size={12} /> : <span className="no-chevron" />}
          <span className="json-key">{row.key}</span>
          <span className={`clip json-${hasChildren ? 'nested' : typeof row.value}`}>
            {row.open ? '' : formatPreview(row.value, 80, true)}
          </span>
        </button>
        <IconButton
          icon={Link}
          label={t('values.copyPath')}
          onClick={() => void copyToClipboard(workspace.notices, formatRowPath(row, root))}
        />
      </div>
    )
  }
  return (
    <>
      {isSearchable && (
        <input
          type="search"
          aria-label={t('values.search')}
          placeholder={t('common.search')}
          value={searchText}
          onChange={({ target }) => setSearchText(target.value)}
        />
      )}
      {searchResult && (
        <p className="hint">
          {searchResult.matches >= MAX_SEARCH_MATCHES
            ? t('values.firstMatches', { count: searchResult.matches })
            : t('values.matchCount', { count: searchResult.matches })}
        </p>
      )}
      <VirtualList
        label={root}
        count={rows.length}
        style={{ height: Math.min(rows.length, MAX_VISIBLE_ROWS) * ROW_HEIGHT }}
        renderRow={renderRow}
      />
      {selectedRow && (
        <TextView
          text={typeof selectedRow.value === 'string' ? selectedRow.value : formatPreview(selectedRow.value, 2000)}
        />
      )}
    </>
  )
}
