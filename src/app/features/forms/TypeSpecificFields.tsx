import type { ReactNode } from 'react'
import { getChild, type Json } from '../../../plan/values/json.ts'
import { t, translateLabel } from '../../ui/i18n/translate.ts'
import type { FormField } from '../../ui/node-types/definition.ts'
import { SelectField, TextField, YamlField, type BoundFieldProps } from './fields.tsx'
import { CaseNameField } from './NameFields.tsx'
import { ListRows } from './rows.tsx'
import { ParamRows, ToolFields } from './ToolFields.tsx'

/** Renders `fields`, the form that a node type's page definition declares. */
export function TypeSpecificFields({ fields }: { fields: readonly FormField[] }): ReactNode {
  return fields.map((field, index) => <FormControl key={index} field={field} />)
}

function FormControl({ field }: { field: FormField }): ReactNode {
  switch (field.control) {
    case 'text':
      return <TextField {...getBoundProps(field)} multiline={field.multiline} code={field.code} />
    case 'template':
      return (
        <TextField
          {...getBoundProps(field)}
          hint={t('inspector.referenceHint', { example: '{{ $.id.field }}' })}
          multiline
        />
      )
    case 'yaml':
      return <YamlField {...getBoundProps(field)} />
    case 'select':
      return (
        <SelectField
          {...getBoundProps(field)}
          options={field.options.map(([value, label]) => [value, translateLabel(label)])}
        />
      )
    case 'pair':
      return (
        <div className="field-pair">
          <TypeSpecificFields fields={field.fields} />
        </div>
      )
    case 'tool':
      return <ToolFields fieldPath={[]} label={t('common.tool')} />
    case 'params':
      return <ParamRows fieldPath={['params']} except={field.except} />
    case 'cases':
      return <CaseRows />
    default:
      return field satisfies never
  }
}

function getBoundProps({
  label,
  path,
  hint,
  placeholder,
  emptyValue,
}: Extract<FormField, { path: string }>): BoundFieldProps {
  return {
    label: translateLabel(label),
    fieldPath: path,
    hint: hint && translateLabel(hint),
    placeholder: placeholder && translateLabel(placeholder),
    emptyValue,
  }
}

function CaseRows(): ReactNode {
  return (
    <ListRows
      fieldPath="cases"
      addLabel={t('inspector.addCase')}
      addItem={addCase}
      renderRow={(fieldPath, index) => (
        <>
          <CaseNameField index={index} />
          <TextField
            label={t('inspector.caseCondition')}
            fieldPath={[...fieldPath, 'when']}
            placeholder={t('inspector.defaultCase')}
            code
          />
        </>
      )}
    />
  )
}

/** Returns `cases` with a new case inserted before the default case, which must stay last. */
function addCase(cases: readonly Json[]): Json[] {
  const hasDefault = cases.length > 0 && getChild(cases.at(-1), 'when') === undefined
  return cases.toSpliced(cases.length - Number(hasDefault), 0, { name: `case_${cases.length + 1}`, when: '$.input.ok' })
}
