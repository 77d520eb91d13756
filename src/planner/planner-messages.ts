import { createMessageFactory } from '../plan/messages/message.ts'

export const createPlannerMessage = createMessageFactory({
  'planning.emptyPrompt': 'The prompt is empty. Describe what the plan should do.',
  'planning.unknownMode': 'The mode must be one of {{modes}}, not {{mode}}.',
  'planning.invalidResult': 'The generated plan is invalid.\n{{errors}}',
  'planning.noCurrentPlan': 'There is no plan to revise.',
  'planning.invalidCurrentPlan': 'Fix the errors in the plan before revising it.\n{{errors}}',
  'planning.unsupportedRevision': 'Keyword rules can only add a lookup to a plan. Make this change on the canvas.',
  'planning.refused': 'The model refused. It says: {{answer}}',

  'planning.schemaUnsupported': 'The server does not support a response schema.',
  'planning.incompleteReply': 'The reply is incomplete.',
  'planning.notPlainJson': 'The reply is not plain JSON.',
  'planning.emptyPlan': 'The plan has no nodes.',
  'planning.emptyReply': 'The reply has no nodes.',
  'planning.nodeType': 'Each node must be an object.',
  'planning.noChanges': 'The reply changes nothing.',
  'planning.failedDependency': '"{{id}}" depends on "{{failed}}", which has failed.',
  'planning.unknownTool': '{{reason}}.{{suggestion}}',
  'planning.missingParam': 'node "{{node}}": {{tool}} needs params.{{param}}.',
  'planning.unknownParam': 'node "{{node}}": {{tool}} takes no params.{{param}}.{{suggestion}}',

  'planning.nodeRemoved': '{{reason}}, so "{{id}}" is omitted.',
  'planning.fallbackRemoved': '{{reason}}, so the fallback of "{{id}}" is omitted.',
  'planning.dependentRemoved': '"{{id}}" needs "{{dependency}}", so it is omitted too.',
  'planning.dependentKept': '"{{id}}" runs without "{{dependency}}".',
})
