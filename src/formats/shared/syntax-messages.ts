import { createMessageFactory } from '../../plan/messages/message.ts'

/** Errors in the text of a plan, a model's reply or a trace. */
export const createSyntaxMessage = createMessageFactory({
  'syntax.noSpans': 'This OTLP file has no spans. They belong under resourceSpans[].scopeSpans[].spans[].',
  'syntax.invalidOtlp': 'This is not OTLP: {{reason}}',
  'syntax.planTooLarge': 'A plan in {{format}} may be at most {{limit}}.',
  'syntax.emptyText': 'The text is empty. A plan has a list of "nodes".',
  'syntax.notUtf8': 'This is not UTF-8 text. Save it as UTF-8, not UTF-16.',
  'syntax.tooDeep': 'A value exceeds the maximum nesting depth of {{limit}}.',
  'syntax.replyWithoutAnswer': 'The reply ends before any answer, so it was probably truncated.',
  'syntax.duplicateKey': 'The key "{{key}}" appears twice. Keep one.',
  'syntax.invalidYaml': 'This is not valid YAML: {{reason}}',
  'syntax.unknownAnchor': 'No anchor &{{name}} comes before this alias. Text that starts with * must be in quotes.',
  'syntax.multipleDocuments': 'A second YAML document starts here. A file must contain one plan.',
  'syntax.unquotedTag': 'A value that starts with ! must be in quotes.',
  'syntax.unreadablePlan': 'The plan cannot be read: {{reason}}.',
  'syntax.invalidJson': 'This is not valid JSON: {{cause}} at {{text}}',
  'syntax.truncatedJson': 'This is not valid JSON: {{cause}} where the text ends',
  'syntax.inexactNumber': '{{number}} cannot be represented exactly as a number. Quote it: "{{number}}".',
  'syntax.unquotedReference': 'A value that starts with {{delimiter}} must be in quotes, as in "{{example}}".',
  'syntax.confusableCharacter':
    'This line has a no-break or full-width character where YAML needs a plain space or colon. Type it again.',
  'syntax.replyUnclosed': 'The reply is not a plan. Its JSON is never closed, and contains no nodes.',
  'syntax.replyTruncated': 'The reply stops in the middle of its plan, so it was probably truncated.',
  'syntax.replyWithoutNodes': 'The reply is not a plan. It contains JSON, but no list of nodes.',
  'syntax.replyWithoutJson': 'The reply is not a plan. It says: {{answer}}',
  'syntax.tooManySpans': 'A trace may have at most {{limit, number}} spans.',
  'syntax.formatHint': '{{problem}}{{period}} Supported formats: {{formats}}.',
})
