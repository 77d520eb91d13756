import { preprocess } from '@mermaid-js/core/preprocess'
import { decodeEntities } from '@mermaid-js/core/text'
import { flowchart } from '@mermaid-js/diagram-flowchart'
import { LIMITS } from '../../plan/values/limits.ts'
import { TextError } from '../shared/parsed-text.ts'
import type { Message } from '../../plan/messages/message.ts'
import { createMermaidMessage } from './mermaid-messages.ts'

type ParseContext = Parameters<typeof flowchart.parse>[1]

/** A node or a subgraph. */
export interface ChartShape {
  id: string
  /** The lines of the label as plain text. Defaults to `id`. */
  lines: string[]
  isDiamond: boolean
  classes: readonly string[]
  /** The shapes in a subgraph. Null for a node. */
  members: ChartShape[] | null
  offset: number
}

export interface ChartEdge {
  from: ChartShape
  to: ChartShape
  label: string
  dotted: boolean
}

export interface Flowchart {
  title: string | undefined
  /** The top-level shapes, which are in no subgraph. */
  top: ChartShape[]
  all: ChartShape[]
  edges: ChartEdge[]
  /** Notes on the chart features that a plan cannot represent. */
  droppedFeatureNotes: Message[]
}

const DIAMOND_SHAPE_TYPES = ['diamond', 'diam', 'decision', 'question']
const HTML_TAG_PATTERN = /<\/?(?:p|b|i|u|em|strong|small|big|span|div|code|sub|sup|a|font|center|img)\b[^<>]*>/gi

/** Mermaid's default limits apply to rendering, so parsing uses the plan limits instead. */
const CHART_LIMITS = { maxNodes: LIMITS.nodes, maxEdges: 10 * LIMITS.nodes, maxDepth: LIMITS.groupDepth }

/** Parses a flowchart with Mermaid's parser. `start` is the offset of `text` in its file. */
export function parseChart(text: string, start: number): Flowchart {
  const context = { config: {}, preprocessed: preprocess(text), limits: CHART_LIMITS } as ParseContext
  if (!flowchart.detector(text)) throw new TextError(createMermaidMessage('mermaid.notFlowchart'), start)
  const { model, diagnostics, symbols } = flowchart.parse(text, context)
  const parseError = diagnostics.find(({ severity }) => severity === 'error')
  if (parseError)
    throw new TextError(
      createMermaidMessage('mermaid.invalid', { reason: parseError.message }),
      start + parseError.range.start,
    )

  const offsets = new Map(symbols.toReversed().map(({ name, range }) => [name, start + range.start]))
  const shapes = new Map<string, ChartShape>()
  const addShape = (
    id: string,
    label: string,
    classes: string[],
    isDiamond: boolean,
    members: ChartShape[] | null,
  ): void =>
    void shapes.set(id, {
      id,
      lines: parseLabelLines(label),
      isDiamond,
      classes,
      members,
      offset: offsets.get(id) ?? start,
    })
  for (const { id, text: label, classes, type = '' } of model.vertices)
    addShape(id, label, classes, DIAMOND_SHAPE_TYPES.includes(type), null)
  for (const { id, title, classes } of model.subgraphs) addShape(id, title, classes, false, [])
  const all = [...shapes.values()].toSorted((a, b) => a.offset - b.offset)
  const subgraphsByMember = new Map(
    model.subgraphs.flatMap(({ id, nodes }) => nodes.map((member) => [member, shapes.get(id)!])),
  )
  const top: ChartShape[] = []
  for (const shape of all) (subgraphsByMember.get(shape.id)?.members ?? top).push(shape)
  const reached = new Set(top)
  for (const { members } of reached) for (const member of members ?? []) reached.add(member)
  const circular = all.find((shape) => !reached.has(shape))
  if (circular) throw new TextError(createMermaidMessage('mermaid.circularSubgraphs'), circular.offset)

  const visibleEdges = model.edges.filter(({ stroke }) => stroke !== 'invisible')
  const edges = visibleEdges.map(({ start: from, end: to, text: label, stroke }) => ({
    from: shapes.get(from)!,
    to: shapes.get(to)!,
    label: parseLabelLines(label).join(' '),
    dotted: stroke === 'dotted',
  }))
  const droppedFeatureNotes = [
    visibleEdges.length < model.edges.length && createMermaidMessage('mermaid.invisibleLinks'),
    visibleEdges.some(({ type }) => type !== 'arrow_point') && createMermaidMessage('mermaid.undirectedLinks'),
    model.links.length + model.callbacks.length > 0 && createMermaidMessage('mermaid.clickHandlers'),
    model.vertices.some(({ icon, img, type }) => icon ?? img ?? type === 'embed') &&
      createMermaidMessage('mermaid.images'),
  ].filter((note) => note !== false)
  return { title: model.title, top, all, edges, droppedFeatureNotes }
}

function parseLabelLines(label: string): string[] {
  return label
    .split(/<[bh]r\s*\/?>|[\r\n]/i)
    .map((line) =>
      line
        .replace(HTML_TAG_PATTERN, '')
        .replace(/(?<!&)#(\w+);/g, (_, code: string) => `&${/^\d/.test(code) ? '#' : ''}${code};`),
    )
    .map((line) => decodeEntities(line).trim())
    .filter(Boolean)
}
