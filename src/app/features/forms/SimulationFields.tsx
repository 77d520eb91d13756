import type { ReactNode } from 'react'
import { getChild, type Json, type JsonKey } from '../../../plan/values/json.ts'
import { t } from '../../ui/i18n/translate.ts'
import { Field } from '../../ui/Field.tsx'
import { SelectField, TextField, useFieldBinding, YamlField } from './fields.tsx'
import { ListRows } from './rows.tsx'

const DEFAULT_LATENCY_BY_DISTRIBUTION: Record<string, Json | undefined> = {
  fixed: undefined,
  uniform: { min: '500ms', max: '2s' },
  tail: { median: '1s', p99: '5s' },
}

function LatencyFields({ fieldPath, label }: { fieldPath: JsonKey[]; label: string }): ReactNode {
  const [latency, setLatency] = useFieldBinding(fieldPath)
  const distribution =
    getChild(latency, 'median') !== undefined ? 'tail' : getChild(latency, 'min') === undefined ? 'fixed' : 'uniform'
  const renderField = (key: string, name: string): ReactNode => (
    <TextField label={name} fieldPath={[...fieldPath, key]} emptyValue="" code />
  )
  return (
    <div className="field-pair">
      <Field label={label}>
        <select
          value={distribution}
          onChange={({ target }) => setLatency(DEFAULT_LATENCY_BY_DISTRIBUTION[target.value])}
        >
          <option value="fixed">{t('simulation.fixed')}</option>
          <option value="uniform">{t('simulation.range')}</option>
          <option value="tail">{t('simulation.longTail')}</option>
        </select>
      </Field>
      {distribution === 'fixed' ? <TextField label={t('simulation.duration')} fieldPath={fieldPath} code /> : <span />}
      {distribution === 'uniform' && (
        <>
          {renderField('min', t('simulation.minimum'))}
          {renderField('max', t('simulation.maximum'))}
        </>
      )}
      {distribution === 'tail' && (
        <>
          {renderField('median', t('simulation.median'))}
          {renderField('p99', 'p99')}
        </>
      )}
    </div>
  )
}

export function SimulationFields({ approval, loop }: { approval: boolean; loop: boolean }): ReactNode {
  const renderAttempt = (fieldPath: JsonKey[], index: number): ReactNode => (
    <>
      <TextField label={t('simulation.attemptError', { attempt: index + 1 })} fieldPath={[...fieldPath, 'error']} />
      <div className="field-pair">
        <YamlField label={t('simulation.latency')} fieldPath={[...fieldPath, 'latency']} singleLine />
        <SelectField
          label={t('simulation.retryable')}
          fieldPath={[...fieldPath, 'permanent']}
          options={[
            [undefined, t('common.yes')],
            [true, t('common.no')],
          ]}
        />
      </div>
      <YamlField label={t('simulation.attemptOutput')} fieldPath={[...fieldPath, 'output']} singleLine />
    </>
  )
  const renderRound = (fieldPath: JsonKey[], index: number): ReactNode => (
    <>
      <YamlField label={t('simulation.childOutput', { index })} fieldPath={[...fieldPath, 'output']} singleLine />
      <div className="field-pair">
        <YamlField label={t('simulation.latency')} fieldPath={[...fieldPath, 'latency']} singleLine />
        <YamlField label={t('simulation.failureRate')} fieldPath={[...fieldPath, 'fail_rate']} singleLine />
      </div>
    </>
  )
  return (
    <>
      <LatencyFields fieldPath={['simulate', 'latency']} label={t('simulation.latency')} />
      {approval ? (
        <SelectField
          label={t('common.answer')}
          fieldPath="simulate.approve"
          options={[
            [undefined, t('simulation.askMe')],
            [true, t('common.approve')],
            [false, t('common.reject')],
          ]}
        />
      ) : (
        <>
          <YamlField
            label={t('common.simulatedOutput')}
            fieldPath="simulate.output"
            hint={t('simulation.outputHint')}
          />
          <YamlField label={t('simulation.failureRate')} fieldPath="simulate.fail_rate" placeholder="0" singleLine />
          <LatencyFields fieldPath={['simulate', 'fail_for']} label={t('simulation.outageDuration')} />
          <ListRows
            fieldPath="simulate.attempts"
            addLabel={t('simulation.addAttempt')}
            addItem={(items) => [...items, { error: '503 Service Unavailable' }]}
            renderRow={renderAttempt}
          />
          {loop && (
            <ListRows
              fieldPath="simulate.rounds"
              addLabel={t('simulation.addRound')}
              addItem={(items) => [...items, {}]}
              renderRow={renderRound}
            />
          )}
          <YamlField
            label={t('simulation.addedNodes')}
            fieldPath="simulate.add_nodes"
            placeholder="- { id: more, tool: search_web }"
          />
          <YamlField
            label={t('simulation.replanReply')}
            fieldPath="simulate.replan"
            placeholder="- { id: instead, tool: search_web }"
          />
        </>
      )}
    </>
  )
}
