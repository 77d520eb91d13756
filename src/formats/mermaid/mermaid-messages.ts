import { createMessageFactory } from '../../plan/messages/message.ts'

export const createMermaidMessage = createMessageFactory({
  'mermaid.caseFromInput': 'The chart has no condition for {{id}}, so the value of $.{{path}} selects its case',
  'mermaid.notFlowchart': 'Expected a Mermaid flowchart, which starts with "flowchart" or "graph".',
  'mermaid.invalid': 'This is not valid Mermaid: {{reason}}',
  'mermaid.circularSubgraphs': 'Subgraphs cannot contain each other.',
  'mermaid.shapesAsTools': 'Each shape calls a tool that is named after its label. Shapes and styles were omitted',
  'mermaid.labelOmitted': 'The label "{{label}}" on a link was omitted',
  'mermaid.subgraphFlattened': 'The subgraph {{id}} was flattened, because a group would change which nodes run',
  'mermaid.textOmitted': '"{{text}}" on {{id}} was omitted',
  'mermaid.langGraphNodes': 'Each LangGraph node calls a tool of its name. __start__ and __end__ are not nodes',
  'mermaid.cycleAsLoop': 'A cycle was read as a group that repeats until a branch exits it, at most {{limit}} times',
  'mermaid.cycleExit': 'A plain link out of a cycle is followed once, after the last iteration',
  'mermaid.graphOnly':
    'A chart contains only the graph: no params, loops, policies or results, and no conditions except a branch’s cases',
  'mermaid.diagramsOmitted': 'Diagrams that are not flowcharts were omitted',
  'mermaid.dottedAsSoft': 'A dotted link was read as a soft dependency',
  'mermaid.dottedAsSolid': 'A dotted link was read as a solid one',
  'mermaid.invisibleLinks': 'Invisible links were omitted',
  'mermaid.undirectedLinks': 'Links that are not plain arrows were read from left to right',
  'mermaid.clickHandlers': 'Click handlers were omitted',
  'mermaid.images': 'Images were omitted',
})
