import type { JsonObject } from '../../plan/values/json.ts'
import type { IdGenerator } from '../../plan/ids.ts'
import { toSnakeCase, type ImportNotes } from '../translation/plan-translation.ts'
import type { Flowchart, ChartShape } from './chart.ts'
import type { BranchDecision } from './branch-cases.ts'
import { FlowNode, addFlowLink, listBoundaryLinks, findCyclicComponents } from './flow-graph.ts'
import { createMermaidMessage } from './mermaid-messages.ts'

/** Reads a handwritten flowchart: a diamond becomes a branch, a subgraph a group, and any other shape a tool call. */
export function readGenericChart(
  { all, top, edges }: Flowchart,
  root: FlowNode,
  ids: IdGenerator,
  notes: ImportNotes,
): BranchDecision[] {
  const diamonds = new Set(edges.map(({ from }) => from).filter(({ isDiamond }) => isDiamond))
  const flowNodes = new Map(all.map((shape) => [shape, createFlowNode(shape, diamonds.has(shape), ids)]))
  const getFlowNodes = (shapes: ChartShape[]): FlowNode[] => shapes.map((shape) => flowNodes.get(shape)!)
  notes.recordChange(createMermaidMessage('mermaid.shapesAsTools'))
  root.setChildren(getFlowNodes(top))
  for (const [{ members }, flowNode] of flowNodes) if (members) flowNode.setChildren(getFlowNodes(members))
  for (const { from, to, label, dotted } of edges) {
    const ends = { from: flowNodes.get(from)!, to: flowNodes.get(to)! }
    // After a branch, a soft dependency would run nodes that the branch skipped.
    const soft = dotted && diamonds.size === 0
    addFlowLink(from.isDiamond ? { ...ends, caseName: label || ends.to.id } : { ...ends, soft })
    if (dotted) notes.recordChange(createMermaidMessage(soft ? 'mermaid.dottedAsSoft' : 'mermaid.dottedAsSolid'))
    if (label && !from.isDiamond) notes.recordChange(createMermaidMessage('mermaid.labelOmitted', { label }))
  }
  inlineSubgraphs(root, diamonds.size > 0, notes)
  return getFlowNodes([...diamonds]).map((branch) => {
    const decider = branch.ins.length === 1 ? branch.ins[0]!.from : undefined
    return { branch, decider: decider?.fields?.tool ? decider : undefined, field: branch.id }
  })
}

function createFlowNode(
  { id: chartId, lines, members, offset }: ChartShape,
  isBranch: boolean,
  ids: IdGenerator,
): FlowNode {
  const id = ids.generateId(chartId)
  const name = lines.join(' ') || chartId
  const call = { tool: name === chartId ? name : toSnakeCase(name) || id }
  const typeFields: JsonObject = members
    ? { type: 'group', ...(!members.length && { nodes: [] }) }
    : isBranch
      ? { type: 'branch' }
      : call
  return new FlowNode(id, { ...(name !== id && { name }), ...typeFields }, offset)
}

/**
 * Replaces a subgraph with its children where a group would change which nodes run. A subgraph is only visual, but a
 * group starts and ends as a unit.
 */
function inlineSubgraphs(container: FlowNode, hasBranches: boolean, notes: ImportNotes): void {
  if (!container.children.some(({ children }) => children.length)) return
  const cyclic = new Set(findCyclicComponents(container).flat())
  const before = container.children
  const after = before.flatMap((flowNode) => {
    const isLinked = flowNode.ins.length + flowNode.outs.length > 0
    if (
      !flowNode.children.length ||
      isLinked ||
      !(cyclic.has(flowNode) || (hasBranches && hasMultipleEntriesOrExits(flowNode)))
    )
      return flowNode
    notes.recordChange(createMermaidMessage('mermaid.subgraphFlattened', { id: flowNode.id }))
    return flowNode.children
  })
  container.setChildren(after)
  if (after.some((flowNode, index) => flowNode !== before[index])) inlineSubgraphs(container, hasBranches, notes)
  else for (const flowNode of after) inlineSubgraphs(flowNode, hasBranches, notes)
}

function hasMultipleEntriesOrExits(flowNode: FlowNode): boolean {
  const exits = new Set(listBoundaryLinks(flowNode, 'outs').map(({ from }) => from))
  const entries = new Set(listBoundaryLinks(flowNode, 'ins').map(({ to }) => to))
  const containsBranch = flowNode.listSubtree().some(({ fields }) => fields?.type === 'branch')
  return entries.size > 1 || exits.size > (containsBranch ? 0 : 1)
}
