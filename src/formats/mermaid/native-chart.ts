import { formatCaseCondition } from '../../plan/cases.ts'
import type { JsonObject } from '../../plan/values/json.ts'
import type { NodeTypeDescriptor } from '../../plan/node-types/descriptor.ts'
import { DEFAULT_NODE_TYPE, getDescriptor, NODE_TYPES } from '../../plan/node-types/registry.ts'
import { IdGenerator } from '../../plan/ids.ts'
import { type ImportNotes, type PlanTranslation } from '../translation/plan-translation.ts'
import type { ChartEdge, Flowchart, ChartShape } from './chart.ts'
import { decodeChartId, NATIVE_CHART_MARKER } from './escaping.ts'
import { createMermaidMessage } from './mermaid-messages.ts'

export function isNativeChart(text: string): boolean {
  return new RegExp(String.raw`^[ \t]*${NATIVE_CHART_MARKER}[ \t]*$`, 'm').test(text)
}

/** Reads a chart written by `writeMermaid`: its links are dependencies, and its classes specify the node types. */
export function readNativeChart({ top, all, edges }: Flowchart, notes: ImportNotes): PlanTranslation {
  notes.recordChange(createMermaidMessage('mermaid.graphOnly'))
  const links = new Map(all.map((shape) => [shape, { ins: [] as ChartEdge[], outs: [] as ChartEdge[] }]))
  for (const edge of edges) {
    links.get(edge.to)!.ins.push(edge)
    links.get(edge.from)!.outs.push(edge)
  }
  const offsets = new Map<string | null, number>()
  const input = new Map<string, string>()

  const createTypeFields = (shape: ChartShape, id: string, name: string): JsonObject => {
    const { name: type, mermaid } = getShapeDescriptor(shape)
    const edgeLabels = [...new Set(links.get(shape)!.outs.map(({ label }) => label))].filter(Boolean)
    const createCaseCondition = (label: string): string => {
      input.set(id, edgeLabels[0]!)
      return formatCaseCondition(`input.${id}`, label)
    }
    return {
      ...(type !== DEFAULT_NODE_TYPE && { type }),
      ...mermaid?.createFields?.({ name, callee: shape.lines[1] ?? id, edgeLabels, createCaseCondition }),
    }
  }

  const createNodes = (shapes: ChartShape[], prefix: string, race?: string): JsonObject[] =>
    shapes.flatMap((shape) => {
      const id = getNodeId(shape)
      if (isRace(shape)) return createNodes(shape.members!, prefix, id)
      offsets.set(prefix + id, shape.offset)
      const name = notes.escapeTemplateSyntax(shape.lines[0] ?? id)
      return {
        id,
        ...(name !== id && { name }),
        ...(!shape.members && createTypeFields(shape, id, name)),
        ...(race && { race_group: race }),
        ...createDependencyFields(links.get(shape)!.ins),
        ...(shape.classes.includes('join_any')
          ? { join: 'any' }
          : getShapeDescriptor(shape).defaultJoin === 'any' && { join: 'all' }),
        ...(shape.members && { type: 'group', nodes: createNodes(shape.members, `${prefix}${id}/`) }),
      }
    })

  const nodes = createNodes(top, '')
  return {
    draft: { ...(input.size && { input: Object.fromEntries(input) }), nodes },
    getOffset: ({ node }) => offsets.get(node) ?? 0,
  }
}

function getShapeDescriptor({ classes }: ChartShape): NodeTypeDescriptor {
  return getDescriptor({ type: NODE_TYPES.find((type) => classes.includes(type)) })
}

function isRace({ classes, members }: ChartShape): boolean {
  return members !== null && classes.includes('race')
}

function getNodeId({ id }: ChartShape): string {
  const name = decodeChartId(id).split('/').at(-1)!
  return new IdGenerator().generateId(name.replace(/ race$|\]$/, ''))
}

function createDependencyFields(ins: readonly ChartEdge[]): JsonObject {
  const listSourceIds = (dotted: boolean): string[] => [
    ...new Set(ins.filter((edge) => edge.dotted === dotted).map(({ from }) => getNodeId(from))),
  ]
  const [hard, soft] = [listSourceIds(false), listSourceIds(true)]
  const conditionsByBranch = new Map<ChartShape, string[]>()
  for (const { from, label } of ins)
    if (label && getShapeDescriptor(from).mermaid?.shape === 'diamond')
      conditionsByBranch.set(from, [
        ...(conditionsByBranch.get(from) ?? []),
        formatCaseCondition(getNodeId(from), label),
      ])
  const parts = [...conditionsByBranch.values()].map((cases) => cases.join(' || '))
  return {
    ...(hard.length && { depends_on: hard }),
    ...(soft.length && { soft_depends_on: soft }),
    ...(parts.length && { condition: parts.length > 1 ? `(${parts.join(') && (')})` : parts[0]! }),
  }
}
