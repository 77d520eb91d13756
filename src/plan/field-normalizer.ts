import {
  getChild,
  isObject,
  mapValues,
  getOwn,
  setOwn,
  type Json,
  type JsonObject,
  type JsonKey,
} from './values/json.ts'
import type { Message } from './messages/message.ts'
import { createImportMessage } from './messages/import-messages.ts'

export type MutableJsonObject = Record<string, Json>

/** Null and "" are values in these fields. In any other field they mean that it is omitted. */
const VALUE_FIELDS: readonly string[] = ['value', 'default', 'output', 'input']

function isOmitted(field: string, value: Json | undefined): boolean {
  return value === undefined || ((value === null || value === '') && !VALUE_FIELDS.includes(field))
}

export function toSnakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replaceAll('-', '_')
    .toLowerCase()
}

/** Renames aliased fields for the importer, and records each change and the source path of each field. */
export class FieldNormalizer {
  /** Each distinct change, by its English text. */
  private readonly changes = new Map<string, { note: Message; count: number }>()
  private readonly origins = new WeakMap<object, Map<JsonKey, JsonKey[]>>()

  recordChange(note: Message): void {
    const change = this.changes.get(note.message)
    if (change) change.count++
    else this.changes.set(note.message, { note, count: 1 })
  }

  listChanges(): Message[] {
    return [...this.changes.values()].map((change) =>
      createImportMessage(change.count > 1 ? 'import.repeatedNote' : 'import.note', change),
    )
  }

  /**
   * A field keeps its alias if the canonical name is already set, so that the schema reports it and nothing is
   * overwritten.
   */
  renameFields(
    source: JsonObject,
    aliases: Readonly<Record<string, string>>,
    renamed: MutableJsonObject = {},
  ): MutableJsonObject {
    for (const [key, value] of Object.entries(source)) {
      const canonicalName = getOwn(aliases, key) ?? getOwn(aliases, toSnakeCase(key))
      if (canonicalName !== undefined && isOmitted(canonicalName, value)) {
        this.recordChange(createImportMessage('import.emptyField', { field: key }))
      } else if (canonicalName === undefined || canonicalName === key) {
        setOwn(renamed, key, value)
      } else if (isOmitted(canonicalName, source[canonicalName]) && renamed[canonicalName] === undefined) {
        renamed[canonicalName] = value
        this.recordChange(createImportMessage('import.renamedField', { field: key, target: canonicalName }))
        this.recordOrigin(renamed, canonicalName, [key])
      } else if (canonicalName === 'name' && typeof value === 'string') {
        this.recordChange(createImportMessage('import.redundantName', { field: key, value: JSON.stringify(value) }))
      } else renamed[key] = value
    }
    return renamed
  }

  renameNestedFields(source: JsonObject, aliases: Readonly<Record<string, string>>): MutableJsonObject {
    return mapValues(source, (entry) => (isObject(entry) ? this.renameFields(entry, aliases) : entry))
  }

  /** Records that `field` was converted to `canonicalName`, and deletes it from `container`. */
  recordConversion(container: MutableJsonObject, field: string, canonicalName: string): void {
    this.recordChange(createImportMessage('import.renamedField', { field, target: canonicalName }))
    this.recordOrigin(container, canonicalName, this.origins.get(container)?.get(field) ?? [field])
    delete container[field]
  }

  recordOrigin<T extends object>(container: T, key: JsonKey, origin: JsonKey[]): T {
    this.origins.set(container, (this.origins.get(container) ?? new Map<JsonKey, JsonKey[]>()).set(key, origin))
    return container
  }

  /** Records that every field of `container` was nested under `outerKey` in the source. */
  recordWrapper(container: MutableJsonObject, outerKey: string): MutableJsonObject {
    for (const key of Object.keys(container))
      this.recordOrigin(container, key, [outerKey, ...this.getSourcePath(container, [key])])
    return container
  }

  getSourcePath(draft: Json, path: readonly JsonKey[]): JsonKey[] {
    let container: Json | undefined = draft
    return path.flatMap((key) => {
      const origin =
        typeof container === 'object' && container !== null ? this.origins.get(container)?.get(key) : undefined
      container = getChild(container, key)
      return origin ?? [key]
    })
  }
}
