import type { JsonObject } from '../../plan/values/json.ts'
import type { ImportEntry } from '../shared/import-entry.ts'
import { IdGenerator } from '../../plan/ids.ts'
import { createPlanEntry, type ImportNotes, type PlanTranslation } from '../translation/plan-translation.ts'
import { createPositionResolver } from '../shared/parsed-text.ts'
import { parseChart } from './chart.ts'
import { assignBranchCases } from './branch-cases.ts'
import { createPlanNodes } from './plan-nodes.ts'
import { FlowNode } from './flow-graph.ts'
import { readGenericChart } from './generic-chart.ts'
import { isLangGraph, readLangGraph } from './langgraph.ts'
import { convertCyclesToLoops } from './loops.ts'
import { isNativeChart, readNativeChart } from './native-chart.ts'
import { createMermaidMessage } from './mermaid-messages.ts'

const FENCED_CHART_PATTERN = /^[ \t]*(`{3,}|~{3,})[ \t]*mermaid\b.*\r?\n([^]*?)(?:^[ \t]*\1|(?![^]))/gm

/** Reads one flowchart, or every fenced flowchart in a Markdown file. */
export function readMermaid(text: string): ImportEntry[] {
  const getPosition = createPositionResolver(text)
  const fenced = [...text.matchAll(FENCED_CHART_PATTERN)].map(({ 0: block, 2: chart, index }) => ({
    chart: chart!,
    start: index + block.indexOf('\n') + 1,
  }))
  const flowcharts = fenced.filter(({ chart }) => /^[^\S\r\n]*(flowchart|graph)\b/m.test(chart))
  const charts = flowcharts.length ? flowcharts : [fenced[0] ?? { chart: text, start: 0 }]
  return charts.map(({ chart, start }) => {
    const title = /^title:(.+)/m.exec(chart)?.[1] ?? chart
    return createPlanEntry(title, getPosition, (notes) => {
      if (flowcharts.length < fenced.length) notes.recordChange(createMermaidMessage('mermaid.diagramsOmitted'))
      return translateChart(chart, start, notes)
    })
  })
}

function translateChart(text: string, start: number, notes: ImportNotes): PlanTranslation {
  const chart = parseChart(text, start)
  for (const note of chart.droppedFeatureNotes) notes.recordChange(note)
  const heading: JsonObject = chart.title ? { name: chart.title } : {}
  if (isNativeChart(text)) {
    const { draft, getOffset } = readNativeChart(chart, notes)
    return { draft: { ...heading, ...draft }, getOffset }
  }
  const ids = new IdGenerator()
  const root = new FlowNode('', null, start)
  const decisions = (isLangGraph(chart) ? readLangGraph : readGenericChart)(chart, root, ids, notes)
  const input = assignBranchCases(decisions, root.listSubtree(), notes)
  convertCyclesToLoops(root, ids, notes)
  const offsets = new Map(root.listSubtree().map(({ id, offset }) => [id, offset]))
  return {
    draft: {
      ...heading,
      ...(Object.keys(input).length && { input }),
      nodes: createPlanNodes(root, ids, decisions.length > 0),
    },
    getOffset: ({ node }) => offsets.get(node?.split('/').at(-1) ?? '') ?? start,
  }
}
