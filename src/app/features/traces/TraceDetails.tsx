import type { ReactNode } from 'react'
import type { NodeEvent, RunHeader } from '../../../core/log/events.ts'
import { ValueView } from '../../components/ValueView.tsx'
import { Section } from '../../ui/Field.tsx'
import { t } from '../../ui/i18n/translate.ts'
import './incoming.css'

export function ImportNotes({ header: { imported } }: { header: RunHeader }): ReactNode {
  if (!imported) return null
  const { trace, notes } = imported
  return (
    <Section title={t('traces.imported')}>
      <code className="hint">{trace}</code>
      {notes.length > 0 && (
        <ul className="trace-notes hint">
          {notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
    </Section>
  )
}

/** Shows the data of a node's span other than its input, output and model call. */
export function SpanDetails({ events }: { events: readonly NodeEvent[] }): ReactNode {
  const span = events.find((event) => event.type === 'node_settled')?.span
  return (
    span && (
      <Section title={t('traces.span')}>
        <ValueView name="span" value={span} />
      </Section>
    )
  )
}
