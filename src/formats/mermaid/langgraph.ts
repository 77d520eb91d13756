import type { JsonObject } from '../../plan/values/json.ts'
import type { IdGenerator } from '../../plan/ids.ts'
import type { ImportNotes } from '../translation/plan-translation.ts'
import type { Flowchart, ChartShape } from './chart.ts'
import type { BranchDecision } from './branch-cases.ts'
import { FlowNode, addFlowLink } from './flow-graph.ts'
import { createMermaidMessage } from './mermaid-messages.ts'

const MARKER_IDS = ['__start__', '__end__']
/** LangGraph escapes a character as a backslash and its hex code, with no terminator. */
const ESCAPE_PATTERN = /\\(2[\da-f]|3[a-f]|40|5[b-e]|60|7[b-e](?![\da-f]{2})|[\da-f]{4}|[\da-f]{2,3})/g

export function isLangGraph({ all }: Flowchart): boolean {
  return all.some(({ id }) => MARKER_IDS.includes(id))
}

/** In a chart exported without styles, a node has no label and its name is the last segment of its id. */
function getNodeName({ id, lines: [label = id] }: ChartShape): string {
  if (label !== id) return label
  return id
    .split('\\3a')
    .at(-1)!
    .replace(ESCAPE_PATTERN, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
}

/**
 * Reads the output of LangGraph's `draw_mermaid`. Dotted links are a node's conditional edges, and become a branch
 * after that node.
 */
export function readLangGraph(
  chart: Flowchart,
  root: FlowNode,
  ids: IdGenerator,
  notes: ImportNotes,
): BranchDecision[] {
  const flowNodes = new Map<ChartShape, FlowNode>()
  for (const shape of chart.all) {
    const name = getNodeName(shape)
    const id = ids.generateId(name)
    const typeFields: JsonObject = shape.members ? { type: 'group' } : { tool: name }
    flowNodes.set(
      shape,
      new FlowNode(
        id,
        MARKER_IDS.includes(name) ? null : { ...(id !== name && { name }), ...typeFields },
        shape.offset,
      ),
    )
    for (const line of shape.lines.slice(1))
      notes.recordChange(createMermaidMessage('mermaid.textOmitted', { text: line, id }))
  }
  notes.recordChange(createMermaidMessage('mermaid.langGraphNodes'))
  const branches = new Map<ChartShape, FlowNode>()
  for (const { from, to, label, dotted } of chart.edges) {
    const source = flowNodes.get(from)!
    if (dotted && !branches.has(from)) {
      const branch = new FlowNode(
        ids.generateId(source.fields ? `after_${source.id}` : 'route'),
        { type: 'branch' },
        from.offset,
      )
      branches.set(from, branch)
      addFlowLink({ from: source, to: branch })
    }
    if (dotted) addFlowLink({ from: branches.get(from)!, to: flowNodes.get(to)!, caseName: label || getNodeName(to) })
    else addFlowLink({ from: source, to: flowNodes.get(to)! })
    if (!dotted && label) notes.recordChange(createMermaidMessage('mermaid.labelOmitted', { label }))
  }
  const listNodesWithBranches = (shapes: ChartShape[]): FlowNode[] =>
    shapes.flatMap((shape) => [flowNodes.get(shape)!, branches.get(shape) ?? []].flat())
  root.setChildren(listNodesWithBranches(chart.top))
  for (const [{ members }, flowNode] of flowNodes) if (members) flowNode.setChildren(listNodesWithBranches(members))
  return [...branches].map(([shape, branch]) => {
    const source = flowNodes.get(shape)!
    return { branch, decider: source.fields ? source : undefined, field: 'next' }
  })
}
