import type { JsonObject } from '../../plan/values/json.ts'
import type { IdGenerator } from '../../plan/ids.ts'
import { listBoundaryLinks, type FlowNode, type FlowLink } from './flow-graph.ts'
import { joinWithOr, formatLinkCondition, isLoop, createRepeatPolicy, createLoopEntryFields } from './loops.ts'

/**
 * Converts the children of `container` to plan nodes. If `hasBranches` is set, a node runs when any of its incoming
 * links is taken.
 */
export function createPlanNodes(container: FlowNode, ids: IdGenerator, hasBranches: boolean): JsonObject[] {
  const flowNodes = container.children.filter(isPlanNode)
  const loopHeads = new Set(
    flowNodes.filter((flowNode) =>
      listBoundaryLinks(flowNode, 'ins').some(({ repeatedLoop }) => repeatedLoop === container),
    ),
  )
  return flowNodes.flatMap((flowNode) => {
    const gates: JsonObject[] = []
    const sources = [...groupLinksBySource(flowNode, container)]
    const dependencyFields: { depends_on: string[]; soft_depends_on: string[]; condition?: string; join?: string } = {
      depends_on: [],
      soft_depends_on: [],
    }
    for (const [{ id }, links] of sources) {
      const isConditional = links.every(({ caseName }) => caseName !== undefined)
      const condition = isConditional
        ? joinWithOr(links.map((link) => formatLinkCondition(link, container)))
        : undefined
      if (condition && sources.length > 1) {
        // The condition needs a separate gate node: on the target, it would also block the other incoming links.
        const gate = ids.generateId(`${id}_to_${flowNode.id}`)
        const name = `if ${links.map(({ caseName }) => caseName).join(' or ')}`
        gates.push({ id: gate, name, type: 'aggregate', depends_on: [id], condition })
        dependencyFields.depends_on.push(gate)
      } else {
        dependencyFields[links.every(({ soft }) => soft) ? 'soft_depends_on' : 'depends_on'].push(id)
        if (condition) dependencyFields.condition = condition
      }
    }
    if (hasBranches && sources.length > 1) dependencyFields.join = 'any'
    if (loopHeads.size > 1 && loopHeads.has(flowNode))
      Object.assign(dependencyFields, createLoopEntryFields(flowNode, container))
    const node = {
      id: flowNode.id,
      ...(flowNode.fields ?? { type: 'group', repeat: createRepeatPolicy(flowNode) }),
      ...Object.fromEntries(Object.entries(dependencyFields).filter(([, value]) => value.length)),
    }
    return [...gates, flowNode.children.length ? { ...node, nodes: createPlanNodes(flowNode, ids, hasBranches) } : node]
  })
}

function isPlanNode(flowNode: FlowNode): boolean {
  return flowNode.fields !== null || isLoop(flowNode)
}

function groupLinksBySource(flowNode: FlowNode, container: FlowNode): Map<FlowNode, FlowLink[]> {
  const bySource = new Map<FlowNode, FlowLink[]>()
  for (const link of listBoundaryLinks(flowNode, 'ins')) {
    const source = link.from.findAncestorIn(container)
    if (link.repeatedLoop || !source || !isPlanNode(source)) continue
    if (!bySource.get(source)?.push(link)) bySource.set(source, [link])
  }
  return bySource
}
