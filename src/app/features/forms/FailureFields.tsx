import type { ReactNode } from 'react'
import { getChild, type JsonKey } from '../../../plan/values/json.ts'
import { t } from '../../ui/i18n/translate.ts'
import { Field } from '../../ui/Field.tsx'
import { SelectField, TextField, useFieldBinding, YamlField } from './fields.tsx'
import { ToolFields } from './ToolFields.tsx'

/** The retry, timeout and failure policy fields under `fieldPath`: a node, or `settings.defaults`. */
export function PolicyFields({ fieldPath }: { fieldPath: JsonKey[] }): ReactNode {
  return (
    <>
      <div className="field-pair">
        <YamlField label={t('inspector.attempts')} fieldPath={[...fieldPath, 'retry', 'max_attempts']} singleLine />
        <TextField
          label={t('inspector.baseDelay')}
          fieldPath={[...fieldPath, 'retry', 'base_delay']}
          placeholder="500ms"
          code
        />
        <TextField
          label={t('inspector.maxDelay')}
          fieldPath={[...fieldPath, 'retry', 'max_delay']}
          placeholder="30s"
          code
        />
        <YamlField
          label={t('inspector.jitter')}
          fieldPath={[...fieldPath, 'retry', 'jitter']}
          placeholder="0.2"
          singleLine
        />
        <TextField label={t('inspector.timeout')} fieldPath={[...fieldPath, 'timeout']} code />
        <TextField
          label={t('inspector.attemptTimeout')}
          fieldPath={[...fieldPath, 'attempt_timeout']}
          placeholder="10m"
          code
        />
      </div>
      <SelectField
        label={t('inspector.onFailure')}
        fieldPath={[...fieldPath, 'on_failure']}
        options={[
          [undefined, t('common.default')],
          ['skip_downstream', t('inspector.skipDownstream')],
          ['continue', t('inspector.continueWithNull')],
          ['abort', t('inspector.abort')],
          ['replan', t('inspector.replan')],
        ]}
      />
    </>
  )
}

export function FallbackFields(): ReactNode {
  const [fallback, setFallback] = useFieldBinding('fallback')
  const kind = fallback === undefined ? '' : getChild(fallback, 'tool') === undefined ? 'value' : 'tool'
  return (
    <>
      <Field label={t('common.fallback')}>
        <select
          value={kind}
          onChange={({ target: { value } }) =>
            setFallback(value === 'tool' ? { tool: 'http' } : value ? { value: null } : undefined)
          }
        >
          <option value="">{t('common.none')}</option>
          <option value="value">{t('inspector.valueFallback')}</option>
          <option value="tool">{t('inspector.toolFallback')}</option>
        </select>
      </Field>
      {kind === 'value' && (
        <YamlField label={t('inspector.fallbackValue')} fieldPath="fallback.value" emptyValue={null} />
      )}
      {kind === 'tool' && (
        <>
          <ToolFields fieldPath={['fallback']} label={t('inspector.fallbackTool')} />
          <YamlField
            label={t('inspector.fallbackLatency')}
            fieldPath="fallback.simulate.latency"
            placeholder="1s"
            singleLine
          />
          <YamlField label={t('inspector.fallbackOutput')} fieldPath="fallback.simulate.output" />
        </>
      )}
    </>
  )
}
