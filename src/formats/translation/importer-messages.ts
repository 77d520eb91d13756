import { createMessageFactory } from '../../plan/messages/message.ts'

/** Notes and errors of the importers for other planners' formats. `import.note` adds the final period of a note. */
export const createImporterMessage = createMessageFactory({
  'importer.dagbenchGraph': 'a DAGBench "task_graph", with lists of "tasks" and "dependencies"',
  'importer.costAsLatency':
    'Each task’s cost was read as its simulated latency, in milliseconds, with no limit on concurrency',
  'importer.dagbenchTask': 'a task with a "name" and a "cost" of 0 or more',
  'importer.dagbenchDependency': 'a dependency with "source" and "target"',
  'importer.tasksParsedSeparately':
    'The JSON is invalid at line {{line}}, column {{column}}, so each complete task was parsed separately',
  'importer.huggingGptTask': 'a HuggingGPT task, an object with "task", "id", "dep" and "args"',
  'importer.referenceKeptAsText': '{{reference}} references no earlier step, so it was kept as text',
  'importer.positionalArgument': 'A positional argument was named by its index, as in arg1',
  'importer.joinAsAggregate':
    'join() was read as an aggregate of every step before it. It does not generate the answer or replan',
  'importer.joinArgumentsOmitted': 'The arguments of join() were omitted',
  'importer.taskBenchPlan': 'a TaskBench plan, with a list of "task_nodes"',
  'importer.taskBenchLinks': '"task_links" to be a list',
  'importer.taskBenchNode': 'a node such as { "task": "Translation", "arguments": [] }',
  'importer.taskBenchLink': 'a link with "source" and "target"',
  'importer.unreadableJson': 'The JSON in this reply cannot be read.',
  'importer.unclosedStep': 'This step is never closed with {{bracket}}.',
  'importer.expectedStep': 'Expected a step such as {{example}}.',
  'importer.textOmitted': 'This text was omitted: {{text}}',
  'importer.expected': 'Expected {{expectation}}.',
  'importer.fieldOmitted': '"{{field}}" was omitted',
  'importer.taskFieldOmitted': 'A task’s "{{field}}" was omitted',
  'importer.dependencyFieldOmitted': 'A dependency’s "{{field}}" was omitted',
  'importer.linkFieldOmitted': 'A link’s "{{field}}" was omitted',
  'importer.nodeFieldOmitted': 'A node’s "{{field}}" was omitted',
  'importer.referenceEscaped':
    '"{{original}}" in a text was written "{{escaped}}", so that it is not read as a reference',
  'importer.llmAsThink': 'LLM[…] was read as a think node',
  'importer.textAsInput': 'A tool’s text was read as params.input',
})
