export default {
  'consent.setSecrets': 'Set secrets',
  'consent.allow': 'Allow and run',
  'consent.blockedTitle': 'This plan cannot run for real yet',
  'consent.title': 'Run this plan for real?',
  'consent.hosts': 'Hosts',
  'consent.redirectHint': 'A host may redirect a request to any public host.',
  'consent.corsHint': 'With no local server, requests are subject to CORS, and redirects are not followed.',
  'consent.privateHostHint':
    'A private host may be on your own machine or network. Allow it only if you trust this plan.',
  'consent.customToolsHint': 'Your own tools can access anything that their code does: {{tools}}',
  'consent.dynamicHostsHint': 'Some URLs are computed at run time, so the plan may reach other hosts too.',
  'consent.missingTools':
    'The page has no {{tools}}. Provide your tools with “dagscope open --tools MODULE”, or run the plan simulated.',
  'consent.missingModel': 'A think node needs a model, and none is set.',
  'consent.missingSecret': 'There is no secret {{name}}.',
  'consent.secretHostDenied': 'The secret {{name}} may not be sent to {{host}}.',
} as const
