import { Plus, X } from 'lucide-react'
import { use, useRef, useState, type ReactNode, type Ref } from 'react'
import { flushSync } from 'react-dom'
import { isList, isObject, type Json, type JsonKey } from '../../../plan/values/json.ts'
import { usePlan } from '../../state/hooks.tsx'
import { useTypedText } from '../../state/typed-text.ts'
import { t } from '../../ui/i18n/translate.ts'
import { IconButton } from '../../ui/IconButton.tsx'
import { isEnterKey } from '../../ui/keys.ts'
import { FormOwnerContext, toPathKeys, useFieldBinding, type FieldPath } from './fields.tsx'

const MAX_ROWS = 100

function RemovableRow({
  ref,
  name,
  onRemove,
  children,
}: {
  ref?: Ref<HTMLDivElement>
  name: JsonKey
  onRemove: () => void
  children: ReactNode
}): ReactNode {
  return (
    <div ref={ref} className="form-row">
      <div>{children}</div>
      <IconButton icon={X} label={t('common.remove', { name })} onClick={onRemove} />
    </div>
  )
}

interface ListRowsProps {
  fieldPath: FieldPath
  addLabel: string
  /** Returns `items` with a new item added. */
  addItem: (items: readonly Json[]) => Json[]
  renderRow: (fieldPath: JsonKey[], index: number) => ReactNode
}

/** Edits the list at `fieldPath`, with one row per item. */
export function ListRows({ fieldPath, addLabel, addItem, renderRow }: ListRowsProps): ReactNode {
  const [value, setValue] = useFieldBinding(fieldPath)
  const items = isList(value) ? value : []
  return (
    <>
      {items.slice(0, MAX_ROWS).map((_, index) => (
        <RemovableRow
          key={index}
          name={index + 1}
          onRemove={() => setValue(items.length > 1 ? items.toSpliced(index, 1) : undefined)}
        >
          {renderRow([...toPathKeys(fieldPath), index], index)}
        </RemovableRow>
      ))}
      <button className="small" onClick={() => setValue(addItem(items))}>
        <Plus size={12} />
        {addLabel}
      </button>
    </>
  )
}

interface MapRowsProps {
  fieldPath: FieldPath
  addLabel: string
  initial: Json
  /** Keys to omit, because other fields edit them. */
  except?: readonly string[]
  renderRow: (fieldPath: JsonKey[], name: string) => ReactNode
}

/** Edits the object at `fieldPath`, whose keys are user-defined, with one row per entry. A new entry's value gets the focus. */
export function MapRows({ fieldPath, addLabel, initial, except = [], renderRow }: MapRowsProps): ReactNode {
  const [value, setValue] = useFieldBinding(fieldPath)
  const [name, setName] = useTypedText(
    ['row', usePlan(({ id }) => id), use(FormOwnerContext).id, ...toPathKeys(fieldPath)],
    '',
  )
  const entries = Object.entries(isObject(value) ? value : {})
  const isDuplicate = entries.some(([key]) => key === name.trim())
  const addedRow = useRef<HTMLDivElement>(null)
  const [addedKey, setAddedKey] = useState<string>()
  const addEntry = (): void => {
    if (!name.trim() || isDuplicate) return
    flushSync(() => {
      setValue(Object.fromEntries([...entries, [name.trim(), initial]]))
      setName(undefined)
      setAddedKey(name.trim())
    })
    addedRow.current?.querySelector<HTMLElement>('input, textarea, select')?.focus()
  }
  const removeEntry = (key: string): void =>
    setValue(entries.length > 1 ? Object.fromEntries(entries.filter(([other]) => other !== key)) : undefined)
  return (
    <>
      {entries
        .filter(([key]) => !except.includes(key))
        .slice(0, MAX_ROWS)
        .map(([key]) => (
          <RemovableRow key={key} ref={key === addedKey ? addedRow : null} name={key} onRemove={() => removeEntry(key)}>
            {renderRow([...toPathKeys(fieldPath), key], key)}
          </RemovableRow>
        ))}
      <div className="form-row">
        <input
          className="code"
          aria-label={addLabel}
          placeholder={`${addLabel}…`}
          value={name}
          onChange={({ target }) => setName(target.value)}
          onKeyDown={(event) => isEnterKey(event) && addEntry()}
        />
        <IconButton icon={Plus} label={t('common.add')} disabled={!name.trim() || isDuplicate} onClick={addEntry} />
      </div>
      {isDuplicate && <p className="field-error">{t('common.nameTaken')}</p>}
    </>
  )
}
