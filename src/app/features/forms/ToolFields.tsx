import type { ReactNode } from 'react'
import { getChild, isList, isObject, type Json, type JsonKey } from '../../../plan/values/json.ts'
import { toIdList } from '../../editing/draft.ts'
import { useWorkspace } from '../../state/hooks.tsx'
import { findKnownTool, listKnownToolNames } from '../../state/tool-list.ts'
import { t } from '../../ui/i18n/translate.ts'
import { SelectField, TextField, useFieldBinding, YamlField } from './fields.tsx'
import { MapRows } from './rows.tsx'

/** Edits a tool name and its params: one field per schema property, and generic rows for the other params. */
export function ToolFields({ fieldPath, label }: { fieldPath: JsonKey[]; label: string }): ReactNode {
  const workspace = useWorkspace()
  const [name] = useFieldBinding([...fieldPath, 'tool'])
  const [, , paramsError] = useFieldBinding([...fieldPath, 'params'])
  const { description, params: schema } = findKnownTool(workspace, name) ?? {}
  const schemaProperties = isObject(schema?.properties) ? schema.properties : {}
  return (
    <>
      <TextField
        label={label}
        fieldPath={[...fieldPath, 'tool']}
        emptyValue=""
        hint={description}
        options={listKnownToolNames(workspace).filter((toolName) => toolName !== 'think' && toolName !== 'code')}
        code
      />
      {Object.entries(schemaProperties).map(([key, paramSchema]) => (
        <ParamField
          key={key}
          fieldPath={[...fieldPath, 'params', key]}
          label={toIdList(schema?.required).includes(key) ? `${key} *` : key}
          schema={paramSchema}
        />
      ))}
      <ParamRows fieldPath={[...fieldPath, 'params']} except={Object.keys(schemaProperties)} />
      {paramsError && <p className="field-error">{paramsError}</p>}
    </>
  )
}

export function ParamRows({ fieldPath, except }: { fieldPath: JsonKey[]; except: readonly string[] }): ReactNode {
  return (
    <MapRows
      fieldPath={fieldPath}
      addLabel={t('inspector.addParam')}
      initial=""
      except={except}
      renderRow={(path, key) => <YamlField label={key} fieldPath={path} emptyValue="" singleLine />}
    />
  )
}

function ParamField({ fieldPath, label, schema }: { fieldPath: JsonKey[]; label: string; schema: Json }): ReactNode {
  const [type, choices, description, defaultValue] = ['type', 'enum', 'description', 'default'].map((key) =>
    getChild(schema, key),
  )
  const commonProps = {
    fieldPath,
    label,
    hint: typeof description === 'string' ? description : undefined,
    placeholder: defaultValue === undefined ? undefined : JSON.stringify(defaultValue),
  }
  if (isList(choices))
    return (
      <SelectField
        {...commonProps}
        options={[[undefined, t('common.default')], ...choices.map((choice) => [choice, String(choice)] as const)]}
      />
    )
  if (type === 'string') return <TextField {...commonProps} code />
  return <YamlField {...commonProps} singleLine={type === 'number' || type === 'integer' || type === 'boolean'} />
}
