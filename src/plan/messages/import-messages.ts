import { createMessageFactory } from './message.ts'

/** Notes on the aliases that `importPlan` converts. `import.note` adds their final period. */
export const createImportMessage = createMessageFactory({
  'import.emptyField': 'An empty {{field}} was omitted',
  'import.renamedField': '{{field}} was read as {{target}}',
  'import.redundantName': '{{field}} was omitted, since the node has a name: {{value}}',
  'import.bareList': 'A bare list was read as nodes',
  'import.unwrapped': 'The plan was unwrapped from an outer object',
  'import.keyedNodes': 'Nodes keyed by id were read as a list',
  'import.numericIds': 'Numbers were read as ids',
  'import.singleId': 'A single id was read as a list',
  'import.bracesRemoved': 'Braces around a path or condition were removed',
  'import.inferredType': 'A node with neither tool nor type was read as a {{type}} node',
  'import.inputMapConflict': 'input_map could not be merged, since params has one of its keys',
  'import.edges': 'edges was read as depends_on',
  'import.note': '{{note}}.',
  'import.repeatedNote': '{{note}} ({{count}} times).',
})
