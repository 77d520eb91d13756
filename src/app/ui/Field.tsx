import { cloneElement, useId, type ReactElement, type ReactNode } from 'react'

interface Props {
  label: string
  hint?: string | undefined
  error?: string | undefined
  children: ReactElement<{ id?: string; 'aria-describedby'?: string }>
}

export function Field({ label, hint, error, children }: Props): ReactNode {
  const id = useId()
  const note = error ?? hint
  return (
    <div className={error ? 'field invalid' : 'field'}>
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, 'aria-describedby': note && `${id}-note` })}
      {note && (
        <p id={`${id}-note`} className={error ? 'field-error' : 'hint'}>
          {note}
        </p>
      )}
    </div>
  )
}

export function Section({
  title,
  open = true,
  children,
}: {
  title: string
  open?: boolean
  children: ReactNode
}): ReactNode {
  return (
    <details className="section" open={open}>
      <summary>{title}</summary>
      <div className="section-body">{children}</div>
    </details>
  )
}
