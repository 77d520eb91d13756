import { createMessageFactory } from '../plan/messages/message.ts'

export const createModelMessage = createMessageFactory({
  'model.providerNotConfigured': 'The model "{{model}}" needs {{provider}}, which is not configured.',
  'model.invalidUrl': "The model's URL must start with http:// or https://, and contain no user name or password.",
  'model.invalidKey': 'The API key contains a character that is not printable ASCII. Paste it again.',
  'model.nameRequired': 'Name the {{provider}} model to use.',
  'model.promptTooLong':
    'The prompt is too long for the model at {{url}}. Shorten it, or choose a model with a larger context. It says: {{detail}}',
  'model.redirect': "{{url}} responded with a redirect. Set the model's URL to the redirect target.",
  'model.webPage': "{{url}} responded with a web page, not a model's reply. Check that the URL ends in /v1.",
  'model.failed': 'The model at {{url}} failed: {{detail}}',
  'model.httpError': 'The model at {{url}} answered HTTP {{status}}: {{detail}}',
  'model.outOfCredit': 'The account is out of credit.',
  'model.checkKey': 'Check the API key.',
  'model.checkName': "Check the model's name, and that the URL ends in /v1.",
  'model.rateLimited': 'The rate limit was exceeded.',
  'model.rateLimitedWithDelay': 'The rate limit was exceeded, with a retry delay of {{delay}}.',
  'model.lengthLimit': "The model's reply was truncated at its length limit.",
  'model.refused': 'The model refused, or its content filter stopped it.',
  'model.endedEarly': 'The reply from {{url}} ended before the model had finished.',
  'model.testTimeout': 'The model did not answer within two minutes.',
})
