import type { ReactNode } from 'react'
import { DEFAULT_NODE_TYPE, findDescriptor } from '../../../plan/node-types/registry.ts'
import { nodeSchema } from '../../../plan/schema.ts'
import { getChild, getValueAtPath, type JsonObject } from '../../../plan/values/json.ts'
import { CommandButton } from '../../components/CommandButton.tsx'
import { Slot } from '../../components/Slot.tsx'
import { findNodePath, getShortId } from '../../editing/draft.ts'
import { usePlan } from '../../state/hooks.tsx'
import { Section } from '../../ui/Field.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { getPageNodeType } from '../../ui/node-types/registry.ts'
import { Dependencies } from './Dependencies.tsx'
import { FallbackFields, PolicyFields } from './FailureFields.tsx'
import { FormOwnerContext, SelectField, TextField, YamlField } from './fields.tsx'
import { IdField, RaceField } from './NameFields.tsx'
import { SimulationFields } from './SimulationFields.tsx'
import { TypeField } from './TypeField.tsx'
import { TypeSpecificFields } from './TypeSpecificFields.tsx'
import { UnknownFields } from './UnknownFields.tsx'

export function NodeForm({ id }: { id: string }): ReactNode {
  const draft = usePlan((plan) => plan.draft)
  const path = findNodePath(draft, id)!
  const node = getValueAtPath(draft, path) as JsonObject
  const type = findDescriptor(node.type)?.name ?? DEFAULT_NODE_TYPE
  const { form, asksApproval = false } = getPageNodeType(type)
  const hasAnyField = (...fields: string[]): boolean => fields.some((field) => node[field] !== undefined)
  return (
    // Keyed by `path`, so that a rename keeps the form mounted and another node never inherits its state.
    <FormOwnerContext key={path.join()} value={{ id, path }}>
      <Slot name="nodeForm.header" id={id} />
      <UnknownFields owner={node} knownKeys={Object.keys(nodeSchema.shape)} />
      <div className="section-body">
        <TextField label={t('common.name')} fieldPath="name" />
        <div className="field-pair">
          <IdField />
          <TypeField type={type} />
        </div>
        <TypeSpecificFields key={type} fields={form} />
        <div className="button-row">
          <CommandButton id="runToHere" variant="small" />
          <CommandButton id="duplicate" variant="small" />
        </div>
      </div>
      <Slot name="node.debugSettings" id={id} suggested={getChild(node.simulate, 'output') ?? null} />
      <Section title={t('inspector.whenItRuns')}>
        <Dependencies id={id} />
        <TextField label={t('common.condition')} fieldPath="condition" placeholder="$.weather.temp > 30" code />
        <div className="field-pair">
          <RaceField />
          <TextField label={t('common.delay')} fieldPath="delay" placeholder="300ms" code />
        </div>
        <SelectField
          label={t('inspector.join')}
          fieldPath="join"
          options={[
            [undefined, t('common.default')],
            ['all', t('inspector.joinAll')],
            ['any', t('inspector.joinAny')],
          ]}
        />
      </Section>
      <Section
        title={t('inspector.whenItFails')}
        open={hasAnyField('retry', 'timeout', 'attempt_timeout', 'fallback', 'on_failure', 'accept')}
      >
        <PolicyFields fieldPath={[]} />
        <TextField
          label={t('inspector.accept')}
          fieldPath="accept"
          placeholder={`length($.${getShortId(id)}) > 0`}
          code
        />
        <FallbackFields />
      </Section>
      <Section title={t('inspector.loop')} open={hasAnyField('for_each', 'repeat')}>
        <YamlField label={t('inspector.forEach')} fieldPath="for_each" placeholder="$.search.rows" singleLine />
        <TextField
          label={t('inspector.repeatUntil')}
          fieldPath="repeat.until"
          placeholder={`$.${getShortId(id)}.score > 7`}
          code
        />
        <div className="field-pair">
          <YamlField label={t('inspector.maxRounds')} fieldPath="repeat.max" singleLine />
          <SelectField
            label={t('inspector.onMaxRounds')}
            fieldPath="repeat.on_max"
            options={[
              [undefined, t('inspector.fail')],
              ['continue', t('inspector.continueAtMax')],
            ]}
          />
        </div>
      </Section>
      <Section title={t('inspector.simulation')} open={hasAnyField('simulate')}>
        <SimulationFields approval={asksApproval} loop={hasAnyField('for_each', 'repeat')} />
      </Section>
    </FormOwnerContext>
  )
}
