import { useId, useLayoutEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import { useWorkspace } from '../../state/hooks.tsx'
import type { PaletteOptions } from '../../state/view.ts'
import { t } from '../../ui/i18n/translate.ts'
import { isEnterKey } from '../../ui/keys.ts'
import { useEntryGroups, type PaletteEntry } from './use-entry-groups.ts'

const MAX_ENTRIES_PER_GROUP = 60

/** Returns the entries that contain every word of `query`. Those whose label starts with `query` come first. */
function filterEntries(entries: readonly PaletteEntry[], query: string): PaletteEntry[] {
  const words = query.toLowerCase().split(/\s+/)
  const getRank = ({ label }: PaletteEntry): number => Number(label.toLowerCase().startsWith(query.toLowerCase()))
  return entries
    .filter(({ label, hint }) => words.every((word) => `${label} ${hint ?? ''}`.toLowerCase().includes(word)))
    .toSorted((a, b) => getRank(b) - getRank(a))
    .slice(0, MAX_ENTRIES_PER_GROUP)
}

/**
 * It is in the main bundle and takes focus in a layout effect, so that its input receives the first keystroke after the
 * shortcut.
 */
export function CommandPalette({ only, placement }: PaletteOptions): ReactNode {
  const { view } = useWorkspace()
  const closePalette = (): void => view.closePalette()
  const dialog = useRef<HTMLDialogElement>(null)
  const listId = useId()
  const [query, setQuery] = useState('')
  const [activeIndex, setActiveIndex] = useState(0)
  const groups = useEntryGroups(only, placement)
    .map(([heading, entries]) => [heading, filterEntries(entries, query)] as const)
    .filter(([, entries]) => entries.length > 0)
  const matches = groups.flatMap(([, entries]) => entries)
  useLayoutEffect(() => dialog.current!.showModal(), [])
  useLayoutEffect(() => {
    document.getElementById(`${listId}-${activeIndex}`)?.scrollIntoView({ block: 'nearest' })
  }, [listId, activeIndex, query])

  function chooseEntry({ onSelect }: PaletteEntry): void {
    // Closes first, because the entry's action cannot move focus while the dialog is modal.
    dialog.current!.close()
    closePalette()
    onSelect()
  }

  function onKeyDown(event: KeyboardEvent): void {
    const active = matches[activeIndex]
    if (!active || event.nativeEvent.isComposing) return
    const offset = { ArrowDown: 1, ArrowUp: matches.length - 1 }[event.key]
    if (offset !== undefined) setActiveIndex((activeIndex + offset) % matches.length)
    else if (isEnterKey(event)) chooseEntry(active)
    else return
    event.preventDefault()
  }

  function renderEntry(entry: PaletteEntry): ReactNode {
    const index = matches.indexOf(entry)
    return (
      <div
        key={index}
        id={`${listId}-${index}`}
        role="option"
        className="menu-item"
        aria-selected={index === activeIndex}
        onPointerMove={() => setActiveIndex(index)}
        onClick={() => chooseEntry(entry)}
      >
        <entry.icon size={14} />
        <span className="clip">{entry.label}</span>
        <span className="hint clip">{entry.hint}</span>
      </div>
    )
  }

  const title = only === 'add' ? t('common.addNode') : only === 'find' ? t('palette.findNode') : t('palette.commands')
  return (
    <dialog
      ref={dialog}
      className="command-palette"
      aria-label={title}
      onCancel={closePalette}
      onClick={({ target }) => target === dialog.current && closePalette()}
    >
      <input
        role="combobox"
        aria-label={title}
        aria-expanded={matches.length > 0}
        aria-controls={listId}
        aria-activedescendant={matches[activeIndex] && `${listId}-${activeIndex}`}
        autoComplete="off"
        spellCheck={false}
        placeholder={`${title}…`}
        value={query}
        onChange={({ target }) => (setQuery(target.value), setActiveIndex(0))}
        onKeyDown={onKeyDown}
      />
      {matches.length === 0 && <p className="empty">{t('common.noMatches')}</p>}
      <div
        id={listId}
        role="listbox"
        aria-label={title}
        hidden={matches.length === 0}
        onMouseDown={(event) => event.preventDefault()}
      >
        {groups.map(([heading, entries]) => (
          <div key={heading} role="group" aria-label={heading}>
            <div className="palette-heading" aria-hidden>
              {heading}
            </div>
            {entries.map(renderEntry)}
          </div>
        ))}
      </div>
    </dialog>
  )
}
