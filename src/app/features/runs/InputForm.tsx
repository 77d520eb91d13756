import type { ReactNode } from 'react'
import { parseJsonText } from '../../../formats/shared/json-text.ts'
import { isObject, type Json } from '../../../plan/values/json.ts'
import { t, translateError } from '../../ui/i18n/translate.ts'
import { Field } from '../../ui/Field.tsx'

/** The text of each form input, by field name. A run input that is not an object has the single field `''`. */
export type InputFormValues = ReadonlyMap<string, string>

function listInputFields(defaults: Json): [string, Json][] {
  return isObject(defaults) && Object.keys(defaults).length ? Object.entries(defaults) : [['', defaults]]
}

export function toFormValues(input: Json): InputFormValues {
  return new Map(
    listInputFields(input).map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
  )
}

/**
 * Parses each field of `formValues` as the type of its value in `defaults`. Returns the input and the errors by field
 * name.
 */
export function parseInputForm(
  defaults: Json,
  formValues: InputFormValues,
): { input: Json; errors: Map<string, string> } {
  const errors = new Map<string, string>()
  const values = listInputFields(defaults).map(([name, defaultValue]): [string, Json] => {
    const text = formValues.get(name)
    try {
      const value =
        text === undefined
          ? defaultValue
          : typeof defaultValue === 'string'
            ? text
            : (parseJsonText(text).value as Json)
      if (typeof defaultValue === 'number' && typeof value !== 'number' && !/^"-?\d+"$/.test(text!.trim()))
        errors.set(name, t('runs.numberRequired'))
      return [name, value]
    } catch (error) {
      errors.set(
        name,
        typeof defaultValue === 'number' && !/^\s*-?[1-9]\d*\s*$/.test(text!)
          ? t('runs.numberRequired')
          : translateError(error),
      )
      return [name, defaultValue]
    }
  })
  return { input: values[0]![0] === '' ? values[0]![1] : Object.fromEntries(values), errors }
}

export function InputForm({
  defaults,
  formValues,
  onChange,
}: {
  defaults: Json
  formValues: InputFormValues
  onChange: (formValues: InputFormValues) => void
}): ReactNode {
  const { errors } = parseInputForm(defaults, formValues)
  const defaultValue = toFormValues(defaults)
  return (
    <div className="input-form">
      {listInputFields(defaults).map(([name, example]) => {
        const controlProps = {
          value: formValues.get(name) ?? defaultValue.get(name),
          onChange: ({ target }: { target: { value: string } }) =>
            onChange(new Map(formValues).set(name, target.value)),
        }
        return (
          <Field key={name} label={name || t('runs.inputJson')} error={errors.get(name)}>
            {typeof example === 'boolean' ? (
              <select {...controlProps}>
                <option>true</option>
                <option>false</option>
              </select>
            ) : typeof example === 'number' ? (
              <input className="code" inputMode="decimal" {...controlProps} />
            ) : (
              <textarea className={typeof example === 'string' ? undefined : 'code'} rows={1} {...controlProps} />
            )}
          </Field>
        )
      })}
    </div>
  )
}
