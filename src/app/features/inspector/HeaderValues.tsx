import type { ReactNode } from 'react'
import type { RunHeader } from '../../../core/log/events.ts'
import type { Json } from '../../../plan/values/json.ts'
import { ValueView } from '../../components/ValueView.tsx'
import { Section } from '../../ui/Field.tsx'
import { t } from '../../ui/i18n/translate.ts'

/**
 * Shows the pinned and reused outputs in a run's `header`. The run file contains all of them, including those of
 * skipped, deleted or unreached nodes.
 */
export function HeaderValues({ header: { pins, fork } }: { header: RunHeader }): ReactNode {
  return (
    <>
      {pins && (
        <Section title={t('values.pinnedOutputs')} open={false}>
          <ValueView name="pins" value={pins} />
        </Section>
      )}
      {!!fork?.reused.length && (
        <Section title={t('values.copiedFromSource')} open={false}>
          <ValueView name="reused" value={fork.reused as unknown as Json} />
        </Section>
      )}
    </>
  )
}
