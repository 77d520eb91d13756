import {
  formatEnglish,
  type Message,
  type MessageArguments,
  type MessageKey,
  type MessageValues,
} from '../../../plan/messages/message.ts'
import { PAGE_MESSAGES } from './english.ts'
import type { Translate } from './translator.ts'
import { convertErrorToMessage } from '../../../plan/messages/translatable-error.ts'

type PageKey = MessageKey<typeof PAGE_MESSAGES>

/** The key of a text with no placeholders, which can be stored and passed to `t` at render time. */
export type LabelKey = {
  [Key in PageKey]: MessageArguments<typeof PAGE_MESSAGES, Key> extends [] ? Key : never
}[PageKey]

/** A text with no placeholders: a key of the page's catalog, or a message from a catalog of its own. */
export type Label = LabelKey | Message

export type Language = 'en' | 'zh'

/** Undefined for English, which the page formats as the library does, so that its first load excludes i18next. */
let translate: Translate | undefined

export async function loadLanguage(language: Language): Promise<void> {
  translate = language === 'zh' ? (await import('./chinese.ts')).translateToChinese : undefined
  document.documentElement.lang = language === 'zh' ? 'zh-Hans' : 'en'
}

/** Returns the text of `key` in the current language. `values.count` selects the plural form. */
export function t(key: LabelKey): string
export function t<Key extends PageKey>(key: Key, ...values: MessageArguments<typeof PAGE_MESSAGES, Key>): string
export function t(key: string, values?: MessageValues): string {
  return translate ? translate(key, values) : formatEnglish(PAGE_MESSAGES, key, values)
}

/** Returns a message from the library, such as a problem or an explanation, in the current language. */
export function translateMessage({ message, messageKey, messageValues }: Message): string {
  return translate ? translate(messageKey, messageValues) : message
}

export function translateLabel(label: Label): string {
  return typeof label === 'string' ? t(label) : translateMessage(label)
}

/** Returns the message of `error`, in the current language if it is a `TranslatableError`. */
export function translateError(error: unknown): string {
  return translateMessage(convertErrorToMessage(error))
}
