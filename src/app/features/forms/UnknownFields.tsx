import type { ReactNode } from 'react'
import type { JsonObject } from '../../../plan/values/json.ts'
import { t } from '../../ui/i18n/translate.ts'
import { Section } from '../../ui/Field.tsx'
import { YamlField } from './fields.tsx'

/**
 * Shows the fields of `owner` that are not in `knownKeys`, as found in an opened file, so that the user can move or
 * clear them.
 */
export function UnknownFields({ owner, knownKeys }: { owner: JsonObject; knownKeys: readonly string[] }): ReactNode {
  const unknownKeys = Object.keys(owner).filter((key) => !knownKeys.includes(key))
  if (unknownKeys.length === 0) return null
  return (
    <Section title={t('inspector.unknownFields')}>
      {unknownKeys.map((key) => (
        <YamlField key={key} label={key} fieldPath={[key]} />
      ))}
    </Section>
  )
}
