import { formatCaseCondition } from '../../plan/cases.ts'
import type { ImportNotes } from '../translation/plan-translation.ts'
import type { FlowNode } from './flow-graph.ts'
import { createMermaidMessage } from './mermaid-messages.ts'

/**
 * A branch, and the preceding node whose output selects its case. If `decider` is undefined, the plan's input selects
 * it.
 */
export interface BranchDecision {
  branch: FlowNode
  decider: FlowNode | undefined
  field: string
}

/**
 * Sets the `cases` of each branch, and returns the plan input that they require. A chart specifies the cases but not
 * their conditions.
 */
export function assignBranchCases(
  decisions: readonly BranchDecision[],
  flowNodes: readonly FlowNode[],
  notes: ImportNotes,
): Record<string, string> {
  const distances = computeDistancesToSink(flowNodes)
  const input = new Map<string, string>()
  for (const { branch, decider, field } of decisions) {
    // A simulation takes the first case, so that case must not loop forever.
    const getDistance = (flowNode: FlowNode): number => distances.get(flowNode) ?? flowNodes.length
    const names = [
      ...new Set(
        branch.outs.toSorted((a, b) => getDistance(a.to) - getDistance(b.to)).map(({ caseName }) => caseName!),
      ),
    ]
    const isDeciderSibling = decider !== undefined && decider.parent === branch.parent
    const path = isDeciderSibling ? `${decider.id}.${field}` : `input.${branch.id}`
    if (!isDeciderSibling) input.set(branch.id, names[0]!)
    branch.fields = { ...branch.fields, cases: names.map((name) => ({ name, when: formatCaseCondition(path, name) })) }
    notes.recordChange(createMermaidMessage('mermaid.caseFromInput', { id: branch.id, path }))
  }
  return Object.fromEntries(input)
}

function computeDistancesToSink(flowNodes: readonly FlowNode[]): Map<FlowNode, number> {
  const distances = new Map(flowNodes.filter(({ outs }) => outs.length === 0).map((flowNode) => [flowNode, 0]))
  for (const [flowNode, distance] of distances)
    for (const { from } of flowNode.ins) if (!distances.has(from)) distances.set(from, distance + 1)
  return distances
}
