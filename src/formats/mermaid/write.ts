import type { NodeStatus } from '../../core/log/events.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import type { RunState } from '../../core/log/run-state.ts'
import type { Scope } from '../../core/log/scope.ts'
import { listLinkCases } from '../../plan/cases.ts'
import type { CompiledPlan } from '../../plan/check.ts'
import type { Graph, Vertex } from '../../plan/graph.ts'
import { DEFAULT_NODE_TYPE, getDescriptor } from '../../plan/node-types/registry.ts'
import { getBodyGraph, getGroupBody, isLoop, type NodeSpec } from '../../plan/spec.ts'
import { encodeChartId, escapeChartText, NATIVE_CHART_MARKER } from './escaping.ts'

/** Each style sets its text color, so that it is legible in both light and dark themes. */
const STATUS_STYLES: Record<NodeStatus, string> = {
  pending: 'fill:#ffffff,stroke:#8a8f98,color:#1c1e22',
  running: 'fill:#e3edff,stroke:#2563eb,color:#1c1e22',
  done: 'fill:#e2f6e9,stroke:#15803d,color:#1c1e22',
  failed: 'fill:#fde7e7,stroke:#c81e1e,color:#1c1e22',
  skipped: 'fill:#f1f2f4,stroke:#8a8f98,color:#565b64,stroke-dasharray:4',
  cancelled: 'fill:#f1f2f4,stroke:#8a8f98,color:#565b64',
}

/** Serializes a plan as a flowchart, with each node's status if `run` is passed. Params and outputs are omitted. */
export function writeMermaid({ plan, graph }: CompiledPlan, run?: RunState): string {
  const writer = new ChartWriter()
  writer.drawGraph(run?.root.graph ?? graph, run?.root, '', '  ')
  const title = [plan.name, run && `${run.header.mode === 'simulated' ? 'simulated run' : 'run'}: ${run.status}`]
    .filter(Boolean)
    .join(' · ')
  const quoted = JSON.stringify(title).replace(
    /[%<>\p{Cc}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
  const styles = Object.entries(STATUS_STYLES).filter(([status]) => writer.classes.has(status))
  return [
    ...(title ? ['---', `title: ${quoted}`, '---'] : []),
    'flowchart LR',
    `  ${NATIVE_CHART_MARKER}`,
    ...writer.lines,
    ...styles.map(([status, style]) => `  classDef ${status} ${style}`),
    ...[...writer.classes].map(([name, ids]) => `  class ${ids.join(',')} ${name}`),
    '',
  ].join('\n')
}

class ChartWriter {
  readonly lines: string[] = []
  /** Chart ids by class name. Classes encode a node's type, join mode and status. */
  readonly classes = new Map<string, string[]>()

  drawGraph(graph: Graph, scope: Scope | undefined, prefix: string, indent: string): void {
    const getChartId = (vertex: Vertex): string =>
      // A race group may have the same name as one of its members.
      encodeChartId(vertex.spec ? (scope?.getFullId(vertex) ?? prefix + vertex.name) : `${prefix}${vertex.name} race`)
    const drawVertex = (vertex: Vertex, vertexIndent: string): void =>
      this.drawNode(
        scope?.getFullId(vertex) ?? prefix + vertex.name,
        vertex.spec!,
        scope?.findNode(vertex.name),
        vertexIndent,
      )
    for (const vertex of graph.vertices) {
      if (vertex.spec && !vertex.race) drawVertex(vertex, indent)
      if (vertex.spec) continue
      this.addClass(getChartId(vertex), 'race')
      this.lines.push(`${indent}subgraph ${getChartId(vertex)}["race · ${escapeChartText(vertex.name)}"]`)
      for (const { from } of vertex.ins) drawVertex(from, `${indent}  `)
      this.lines.push(`${indent}end`)
    }
    for (const link of graph.vertices.flatMap(({ spec, ins }) => (spec ? ins : []))) {
      const labels = listLinkCases(link).map((name) => `|"${escapeChartText(name) || ' '}"|`)
      for (const label of labels.length ? labels : [''])
        this.lines.push(
          `${indent}${getChartId(link.from)} ${link.hard ? '-->' : '-.->'}${label} ${getChartId(link.to)}`,
        )
    }
  }

  private drawNode(fullId: string, spec: NodeSpec, node: RunNode | undefined, indent: string): void {
    const id = encodeChartId(fullId)
    const { source } = spec
    const descriptor = getDescriptor(source)
    const type = descriptor.name
    const template = getGroupBody(isLoop(spec) ? getBodyGraph(spec)!.vertices[0]!.spec! : spec)
    const scopes = node?.scopes ?? []
    const isSubgraph = scopes.length > 0 || template !== null
    const state = [
      isLoop(spec) && (source.repeat ? `at most ${source.repeat.max} rounds` : 'for each item'),
      node?.status,
      node?.reason,
    ]
    const details = [
      !isSubgraph && (descriptor.getCallee?.(source) ?? type),
      state.filter(Boolean).join(' · '),
    ].flatMap((detail) => (detail ? `<small>${escapeChartText(detail)}</small>` : []))
    const name =
      (!fullId.endsWith(']') && escapeChartText(source.name ?? '')) || escapeChartText(fullId.split('/').at(-1)!)
    const label = `"${[name, ...details].join('<br>')}"`
    if (type !== DEFAULT_NODE_TYPE && !isSubgraph) this.addClass(id, type)
    if (spec.joinAny) this.addClass(id, 'join_any')
    if (node) this.addClass(id, node.status)
    if (!isSubgraph)
      return void this.lines.push(
        `${indent}${id}${descriptor.mermaid?.shape === 'diamond' ? `{${label}}` : `(${label})`}`,
      )

    const inner = `${indent}  `
    this.lines.push(`${indent}subgraph ${id}[${label}]`)
    if (!scopes.length) this.drawGraph(template!, undefined, `${fullId}/`, inner)
    scopes.forEach((scope, index) => {
      this.drawGraph(scope.graph, scope, `${scope.index === null ? fullId : scope.body.id}/`, inner)
      if (index > 0 && spec.work.kind === 'repeat')
        this.lines.push(`${inner}${encodeChartId(scopes[index - 1]!.body.id)} --> ${encodeChartId(scope.body.id)}`)
    })
    this.lines.push(`${indent}end`)
  }

  private addClass(id: string, name: string): void {
    if (!this.classes.get(name)?.push(id)) this.classes.set(name, [id])
  }
}
