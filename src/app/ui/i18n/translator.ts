import { createInstance } from 'i18next'
import type { Catalog, MessageValues } from '../../../plan/messages/message.ts'

export type Translate = (key: string, values?: MessageValues) => string

/** Returns a function that formats the templates of `catalog` by the plural rules of `language`. */
export function createTranslator(language: string, catalog: Catalog): Translate {
  const i18next = createInstance({
    lng: language,
    resources: { [language]: { translation: catalog } },
    keySeparator: false,
    // Values contain users' text: React escapes it, and a `{{ }}` or `$t()` in it must not be expanded.
    interpolation: { escapeValue: false, skipOnVariables: true },
  })
  // Synchronous, because the resources are inline.
  void i18next.init()

  return function translate(key, values = {}): string {
    const replace = Object.fromEntries(
      Object.entries(values).map(([name, value]) => [
        name,
        typeof value === 'object' ? translate(value.messageKey, value.messageValues) : value,
      ]),
    )
    // Passed in `replace`, so that a value's name cannot be mistaken for an option.
    return i18next.t(key, { replace, nest: false, ...(typeof values.count === 'number' && { count: values.count }) })
  }
}
