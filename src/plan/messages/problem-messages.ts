import { createMessageFactory } from './message.ts'

export const createProblemMessage = createMessageFactory({
  'problem.atLine': 'line {{line}}: {{problem}}',
  'problem.atNode': 'node "{{node}}": {{problem}}',
  'problem.atLineAndNode': 'line {{line}}, node "{{node}}": {{problem}}',

  'schema.planType': 'A plan must be an object with "nodes", not {{actual}}.',
  'schema.nodeType': 'A node must be an object with an id, not {{actual}}.',
  'schema.groupDepth': 'Groups can be nested at most {{limit}} levels deep.',
  'schema.nodeLimit': 'A run can have at most {{limit, number}} nodes, children included.',
  'schema.unknownField': 'Unknown field {{field}}.{{suggestion}}',
  'schema.unconvertedField':
    "{{field}} is read as a node's {{target}} only if it is {{expected}} and does not conflict with that field.",
  'schema.missing': '{{field}} is missing.',
  'schema.type': '{{field}} must be {{expected}}, not {{actual}}.',
  'schema.minimum': '{{field}} must be at least {{limit}}.',
  'schema.maximum': '{{field}} must be at most {{limit}}.',
  'schema.enum': '{{field}} must be one of {{options}}.{{suggestion}}',
  'schema.other': '{{field}} {{reason}}.',
  'schema.durationUnit': '{{field}} needs a unit: write {{value}}s or {{value}}ms.',
  'schema.duration': '{{field}} must be a duration such as 250ms, 1.5s, 2m or 1h.',
  'schema.latency': '{{field}} must be { min, max } or { median, p99 }, with units.',
  'schema.rate': '{{field}} must be a rate such as 1/s or 60/m.',
  'schema.id': '{{field}} may contain only letters, digits, _ and -.',
  'schema.reservedId': '{{field}} cannot be {{value}}, a reserved word.',
  'schema.fallback': '{{field}} needs either a value or a tool.',
  'schema.forEach': '{{field}} must be a path such as $.a.rows, or a list.',
  'schema.version': '{{field}} is {{value}}, but this dagscope reads version 1.',

  'field.required': 'A {{type}} node needs "{{field}}".',
  'field.requiredParam': 'A {{type}} node needs params.{{param}}.',
  'field.noEffect': '"{{field}}" has no effect on a {{type}} node.',
  'field.twoLoops': 'A node takes for_each or repeat, not both. Set one of them on an enclosing group.',
  'field.hardAndSoft': '"{{name}}" is both a hard and a soft dependency. Keep one.',

  'graph.duplicateId': 'The id "{{id}}" is already used. Rename one of the two.',
  'graph.cycle': 'These nodes wait for each other: {{cycle}}. Remove one edge, or loop with "repeat".',
  'graph.agentStepId': 'Ids such as "{{name}}" are reserved for the steps of an agent. Rename the node that it reads.',
  'graph.conflictingCases':
    '"{{id}}" can never run: it needs both "{{first}}" and "{{second}}" of the branch "{{branch}}". Use join: any, soft edges or an aggregate.',
  'graph.unknownCase': '"{{id}}" can never run: "{{branch}}" has no case "{{name}}".{{suggestion}}',
  'graph.conditionalJoin':
    '"{{id}}" is skipped whenever a condition skips {{names}}. Set join: any or join: all, or use a soft edge or an aggregate.',

  'race.cycle': '"{{id}}" is in the race "{{race}}" and also waits for it: {{cycle}}.',
  'race.memberField': 'A race member takes no {{field}}: the other members are its fallback.',
  'race.nameConflict': 'The race "{{race}}" is named after a node that is not in it. Rename the race.',
  'race.closed': 'The race "{{race}}" already has its members.',
  'race.hardAndSoft': 'The race "{{race}}" is both a hard and a soft dependency. Keep one.',

  'edge.unresolved': 'The edge {{from}} → {{to}} cannot be resolved. {{reason}}',
  'edge.extraFields': 'An edge has only "from" and "to".',
  'edge.ambiguousNode': '"{{name}}" may be any of {{ids}}.',
  'edge.unknownNode': 'No node is called "{{name}}".{{suggestion}}',

  'reference.unknownDependency': 'It depends on "{{name}}", but no node in scope has that id.{{suggestion}}',
  'reference.unknownNode': '{{path}} reads "{{name}}", but no node in scope has that id.{{suggestion}}',
  'reference.outsideLoop': '$.{{name}} exists only inside a {{loop}}.',
  'reference.indexOutsideLoop': '$.index exists only inside a for_each or repeat.',
  'reference.unknownUpstream':
    'The script reads upstream.{{name}}, which is undefined: "{{name}}" is not a dependency of this node.{{suggestion}}',
  'reference.syntax': 'Cannot read {{reason}}.',
  'reference.neverReadable': '{{path}} can never be read: {{reason}}',
  'reference.wrongType': 'the value there is {{type}}, which has no {{step}}.',
  'reference.thinkSchemaHint': 'A think node returns fields only with params.schema.',
  'reference.unknownField': 'the fields there are {{fields}}.{{suggestion}}',

  'tool.simulatedOnly': '{{reason}}, so this node can only be simulated.{{suggestion}}',
  'tool.unknown': 'There is no tool "{{tool}}"',
  'tool.unknownAgent': 'There is no agent "{{agent}}"',
  'tool.unknownForAgent': 'There is no tool "{{tool}}" for the agent "{{agent}}"',

  'credential.inline':
    '{{part}} "{{name}}" contains a key, which would be saved with the plan and its runs. Make it a named secret, and write auth: {{auth}}.',
  'credential.header': 'The header',
  'credential.bodyField': 'The body field',
  'credential.queryField': 'The query field',

  'input.invalid': 'The input cannot be used: {{reason}}.',
  'input.misspelledField':
    'The plan reads no input field "{{field}}", and "{{expected}}" is not given. Did you mean "{{expected}}"?',
})
