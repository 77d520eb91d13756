import { createMessageFactory, type Message } from './message.ts'

export const createCommonMessage = createMessageFactory({
  'text.verbatim': '{{text}}',
  'text.sentences': '{{first}} {{second}}',
  'text.list': '{{first}}, {{second}}',
  'text.lines': '{{first}}\n{{second}}',
  'text.truncatedList': '{{list}} and {{count}} more',
  'text.omittedLines': 'and {{count}} more',
  'text.suggestion': ' Did you mean "{{name}}"?',

  'type.null': 'null',
  'type.list': 'a list',
  'type.object': 'an object',
  'type.string': 'a string',
  'type.number': 'a number',
  'type.integer': 'an integer',
  'type.boolean': 'a boolean',
  'type.other': 'a {{type}}',

  'value.tooLarge': 'it is larger than {{limit}}',
  'value.tooDeep': 'it is nested more than {{limit}} levels deep',
  'value.notJson': 'it is {{description}}, which is not JSON',
  'value.fieldNotJson': '{{path}} is {{description}}, which is not JSON',
  'value.circular': 'a circular reference',
})

/** Wraps `text` that has no translation, such as the error of a dependency or a server. */
export function createVerbatimMessage(text: string): Message {
  return createCommonMessage('text.verbatim', { text })
}

/** Joins `messages` with the language's separator for sentences, list items or lines. */
export function joinMessages(
  separator: 'text.sentences' | 'text.list' | 'text.lines',
  messages: readonly Message[],
): Message {
  if (messages.length === 0) return createVerbatimMessage('')
  return messages.reduce((first, second) => createCommonMessage(separator, { first, second }))
}

/** Returns the name, with its article, of a JavaScript, JSON Schema or Zod `type`. */
export function createTypeMessage(type: string): Message {
  switch (type) {
    case 'null':
      return createCommonMessage('type.null')
    case 'array':
      return createCommonMessage('type.list')
    case 'object':
    case 'record':
      return createCommonMessage('type.object')
    case 'string':
      return createCommonMessage('type.string')
    case 'number':
      return createCommonMessage('type.number')
    case 'int':
    case 'integer':
      return createCommonMessage('type.integer')
    case 'boolean':
      return createCommonMessage('type.boolean')
    default:
      return createCommonMessage('type.other', { type })
  }
}

export function createValueTypeMessage(value: unknown): Message {
  return createTypeMessage(value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value)
}
