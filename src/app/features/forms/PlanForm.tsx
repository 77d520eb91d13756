import type { ReactNode } from 'react'
import { planSchema } from '../../../plan/schema.ts'
import { getValueAtPath, type JsonKey } from '../../../plan/values/json.ts'
import { usePlan } from '../../state/hooks.tsx'
import { Section } from '../../ui/Field.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { PolicyFields } from './FailureFields.tsx'
import { SelectField, TextField, YamlField } from './fields.tsx'
import { MapRows } from './rows.tsx'
import { UnknownFields } from './UnknownFields.tsx'

export function PlanForm(): ReactNode {
  const draft = usePlan((plan) => plan.draft)
  const hasField = (...path: JsonKey[]): boolean => getValueAtPath(draft, path) !== undefined
  const renderLimit = (fieldPath: JsonKey[], name: string): ReactNode => (
    <div className="field-pair">
      <YamlField
        label={t('inspector.limitConcurrency', { name })}
        fieldPath={[...fieldPath, 'concurrency']}
        singleLine
      />
      <TextField
        label={t('inspector.limitRate', { name })}
        fieldPath={[...fieldPath, 'rate']}
        placeholder="60/m"
        code
      />
    </div>
  )
  const renderAgent = (fieldPath: JsonKey[], name: string): ReactNode => (
    <>
      <TextField label={t('inspector.agentDescription', { name })} fieldPath={[...fieldPath, 'description']} />
      <TextField label={t('inspector.instructions')} fieldPath={[...fieldPath, 'instructions']} multiline />
      <div className="field-pair">
        <YamlField label={t('common.tools')} fieldPath={[...fieldPath, 'tools']} placeholder="[http]" singleLine />
        <YamlField label={t('inspector.maxSteps')} fieldPath={[...fieldPath, 'max_steps']} placeholder="6" singleLine />
      </div>
      <TextField
        label={t('common.model')}
        fieldPath={[...fieldPath, 'model']}
        placeholder={t('debugger.defaultModel')}
        code
      />
    </>
  )
  return (
    <>
      <p className="hint lead">{t('inspector.hint')}</p>
      <UnknownFields owner={draft} knownKeys={[...Object.keys(planSchema.shape), 'edges']} />
      <Section title={t('inspector.goalAndOutput')}>
        <TextField label={t('common.goal')} fieldPath="goal" multiline />
        <YamlField
          label={t('common.output')}
          fieldPath="output"
          placeholder="{{ $.answer }}"
          hint={t('inspector.outputHint')}
          singleLine
        />
      </Section>
      <Section title={t('common.input')}>
        <MapRows
          fieldPath="input"
          addLabel={t('inspector.addInput')}
          initial=""
          renderRow={(fieldPath, name) => (
            <YamlField label={`$.input.${name}`} fieldPath={fieldPath} emptyValue="" singleLine />
          )}
        />
      </Section>
      <Section title={t('inspector.scheduling')} open={hasField('settings')}>
        <div className="field-pair">
          <YamlField label={t('inspector.concurrency')} fieldPath="settings.concurrency" placeholder="16" singleLine />
          <SelectField
            label={t('inspector.schedule')}
            fieldPath="settings.schedule"
            options={[
              [undefined, t('inspector.eager')],
              ['waves', t('inspector.waves')],
            ]}
          />
        </div>
        <div className="field-pair">
          <YamlField label={t('inspector.maxReplans')} fieldPath="settings.max_replans" placeholder="2" singleLine />
          <YamlField
            label={t('inspector.tokenBudget')}
            fieldPath="settings.token_budget"
            placeholder={t('common.none')}
            singleLine
          />
        </div>
        <MapRows
          fieldPath="settings.limits"
          addLabel={t('inspector.addLimit')}
          initial={{ concurrency: 1 }}
          renderRow={renderLimit}
        />
      </Section>
      <Section title={t('inspector.callDefaults')} open={hasField('settings', 'defaults')}>
        <PolicyFields fieldPath={['settings', 'defaults']} />
      </Section>
      <Section title={t('common.agents')} open={hasField('agents')}>
        <MapRows fieldPath="agents" addLabel={t('inspector.addAgent')} initial={{}} renderRow={renderAgent} />
      </Section>
    </>
  )
}
