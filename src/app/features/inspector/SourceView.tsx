import { useMemo, type ReactNode } from 'react'
import { writeYaml } from '../../../formats/shared/yaml-text.ts'
import type { Json } from '../../../plan/values/json.ts'
import type { Plan, PlanNode } from '../../../plan/schema.ts'
import { t } from '../../ui/i18n/translate.ts'
import { Section } from '../../ui/Field.tsx'
import { ValueView } from '../../components/ValueView.tsx'

/** A read-only YAML view of a node, or of a plan's top-level fields, as recorded in the run. */
export function SourceView({ value }: { value: Plan | PlanNode }): ReactNode {
  const text = useMemo(() => writeYaml({ ...value, nodes: undefined, layout: undefined } as unknown as Json), [value])
  return (
    <Section title={t('results.sourceAsRun')}>
      <ValueView name="settings" value={text} />
      <p className="hint edit-hint">{t('inspector.pressEdit')}</p>
    </Section>
  )
}
