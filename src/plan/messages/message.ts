/**
 * Templates by key, in i18next's format. `{{name}}` inserts a value, and `{{name, number}}` also groups its digits. An
 * English plural has two entries, `KEY_one` and `KEY_other`.
 */
export type Catalog = Readonly<Record<string, string>>

export type MessageValue = string | number | Message
export type MessageValues = Readonly<Record<string, MessageValue>>

/** English text, with the key and values from which the page translates it. It can be sent to and from a worker. */
export interface Message {
  readonly message: string
  readonly messageKey: string
  readonly messageValues: MessageValues
}

type RemovePluralSuffix<Key> = Key extends `${infer Base}_${'one' | 'other'}` ? Base : Key
export type MessageKey<Templates> = RemovePluralSuffix<keyof Templates & string>

type Placeholders<Template> = Template extends `${string}{{${infer Name}}}${infer Rest}`
  ? (Name extends `${infer BaseName}, number` ? BaseName : Name) | Placeholders<Rest>
  : never

type ValuesArgument<Names extends string> = [Names] extends [never]
  ? []
  : [values: { [Name in Names]: Name extends 'count' ? number : MessageValue }]

/** The arguments that follow `Key`: an object with a value for each placeholder, if its template has any. */
export type MessageArguments<Templates, Key extends string> = ValuesArgument<
  | Placeholders<Templates[Extract<Key | `${Key}_other`, keyof Templates>]>
  | (Key extends keyof Templates ? never : 'count')
>

/** Each template split into text, name, format, text and so on. Cached, because an import formats a note for each field. */
const partsByTemplate = new Map<string, string[]>()

/** Fills in the template of `key`. Values are inserted literally, even if they contain placeholders. */
export function formatEnglish(catalog: Catalog, key: string, values?: MessageValues): string {
  const template = catalog[key] ?? catalog[`${key}_${values!.count === 1 ? 'one' : 'other'}`]!
  if (!values) return template
  let parts = partsByTemplate.get(template)
  if (!parts) partsByTemplate.set(template, (parts = template.split(/\{\{(\w+)(, number)?\}\}/)))
  let text = parts[0]!
  for (let index = 1; index < parts.length; index += 3)
    text += formatValue(values[parts[index]!]!, parts[index + 1] !== undefined) + parts[index + 2]
  return text
}

function formatValue(value: MessageValue, groupsDigits: boolean): string {
  if (typeof value === 'object') return value.message
  return groupsDigits ? value.toLocaleString('en') : String(value)
}

/** Returns a function that creates the messages of `catalog`. The compiler checks its keys and values. */
export function createMessageFactory<const Templates extends Catalog>(
  catalog: Templates,
): <Key extends MessageKey<Templates>>(key: Key, ...values: MessageArguments<Templates, Key>) => Message {
  return (key, ...[values]) => ({
    message: formatEnglish(catalog, key, values),
    messageKey: key,
    messageValues: values ?? {},
  })
}

export function deduplicateMessages(messages: readonly Message[]): Message[] {
  return [...new Map(messages.map((message) => [message.message, message])).values()]
}

export function getEnglishText({ message }: Message): string {
  return message
}
