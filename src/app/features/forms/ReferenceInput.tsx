import { useId, useLayoutEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import { completeReference, getCursorOffset, listLastRunValues, type Completion } from '../../components/completions.ts'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { isEnterKey } from '../../ui/keys.ts'

type TextInputElement = HTMLInputElement & HTMLTextAreaElement

interface ReferenceInputProps {
  /** The id of the node in whose scope references are completed. */
  node: string
  value: string
  onChange: (text: string) => void
  multiline?: boolean | undefined
  className?: string | undefined
  placeholder?: string | undefined
  list?: string | undefined
  id?: string
  'aria-describedby'?: string
}

/** A text input that autocompletes references and shows the value that each had in the last run. */
export function ReferenceInput({ node, value, onChange, multiline, ...inputProps }: ReferenceInputProps): ReactNode {
  const workspace = useWorkspace()
  const inputRef = useRef<TextInputElement>(null)
  const cursor = useRef<number>(undefined)
  const listId = useId()
  const [completion, setCompletion] = useState<{ from: number; to: number; options: Completion[]; active: number }>()
  // Re-renders when a run starts or ends, to refresh the last run's values.
  useStoreState(workspace.host, ({ isHosting }) => isHosting)
  useLayoutEffect(() => {
    if (cursor.current !== undefined) inputRef.current!.setSelectionRange(cursor.current, cursor.current)
    cursor.current = undefined
  })

  function handleInput({ value: text, selectionStart }: TextInputElement): void {
    onChange(text)
    const to = selectionStart ?? text.length
    const result = completeReference(workspace, text.slice(0, to), text.slice(to), node)
    setCompletion(result && { ...result, to, active: 0 })
  }
  function applyCompletion(option: Completion): void {
    cursor.current = completion!.from + getCursorOffset(option)
    onChange(value.slice(0, completion!.from) + option.insert + value.slice(completion!.to))
    setCompletion(undefined)
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (!completion || event.nativeEvent.isComposing) return
    const { options, active } = completion
    const indexOffset = { ArrowDown: 1, ArrowUp: options.length - 1 }[event.key]
    if (indexOffset !== undefined) setCompletion({ ...completion, active: (active + indexOffset) % options.length })
    else if (isEnterKey(event) || event.key === 'Tab') applyCompletion(options[active]!)
    else if (event.key === 'Escape') setCompletion(undefined)
    else return
    event.preventDefault()
  }

  const Tag = multiline ? 'textarea' : 'input'
  return (
    <div className="reference-box">
      <Tag
        ref={inputRef}
        {...inputProps}
        value={value}
        spellCheck={false}
        autoComplete="off"
        aria-controls={completion && listId}
        aria-activedescendant={completion && `${listId}-${completion.active}`}
        onChange={({ target }) => handleInput(target as TextInputElement)}
        onKeyDown={onKeyDown}
        onBlur={() => setCompletion(undefined)}
        onClick={() => setCompletion(undefined)}
      />
      {completion && (
        <ul id={listId} className="menu" role="listbox" aria-label="$." onMouseDown={(event) => event.preventDefault()}>
          {completion.options.map((option, index) => (
            <li
              key={option.label}
              id={`${listId}-${index}`}
              role="option"
              className="menu-item"
              aria-selected={index === completion.active}
              ref={(item) => void (index === completion.active && item?.scrollIntoView({ block: 'nearest' }))}
              onClick={() => applyCompletion(option)}
            >
              <code>{option.label}</code>
              <span className="hint clip">{option.detail}</span>
            </li>
          ))}
        </ul>
      )}
      {listLastRunValues(workspace, value, node).map(({ path, value: lastValue, isError }) => (
        <code key={path} className={isError ? 'last-value has-error clip' : 'last-value clip'} title={lastValue}>
          {path} = {lastValue}
        </code>
      ))}
    </div>
  )
}
