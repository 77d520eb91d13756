import { BUILT_IN_AGENTS } from './node-types/agents.ts'
import { checkUpstreamReads } from './check-upstream.ts'
import { compileNodes } from './compile.ts'
import { ExpressionParser } from './expression-parser.ts'
import { sanitizePlan } from './sanitize.ts'
import { Graph } from './graph.ts'
import { checkJoins } from './joins.ts'
import type { Json } from './values/json.ts'
import { LIMITS, createNodeLimitMessage } from './values/limits.ts'
import { createProblem, ROOT_LOCATION, extendLocation, type Problem } from './problem.ts'
import { RESERVED_NAMES, type Plan } from './schema.ts'
import { checkReferenceSchemas } from './output-schemas.ts'
import { getBodyGraph, isLoop, type NodeReference, type NodeSpec } from './spec.ts'
import { checkUnresolvedEdges } from './unresolved-edges.ts'
import { findClosestName, createSuggestion } from './values/suggestions.ts'
import type { Template } from './expressions/template.ts'
import { createCredentialProblem, findInlineCredentials } from './inline-credentials.ts'
import type { Message } from './messages/message.ts'
import { createProblemMessage } from './messages/problem-messages.ts'

export interface CompiledPlan {
  /** The plan without the fields that violate the schema. */
  readonly plan: Plan
  readonly graph: Graph
  readonly output: Template | null
}

export interface CheckedPlan extends CompiledPlan {
  readonly problems: Problem[]
}

/** Computing a suggestion scans every name, so only this many unresolved references get one. */
const MAX_SUGGESTIONS = 50

/** Validates and compiles each node of `draft` independently. The editor substitutes a version that caches per node. */
export function compileDraft(draft: Json, problems: Problem[]): { plan: Plan; specs: NodeSpec[] } {
  const plan = sanitizePlan(draft, problems)
  return { plan, specs: compileNodes(plan.nodes, ROOT_LOCATION, plan, problems) }
}

/**
 * Returns every problem in `draft`, which must use canonical field names. The graph can be rendered even if there are
 * problems.
 */
export function checkPlan(draft: Json, compile: typeof compileDraft = compileDraft): CheckedPlan {
  const problems: Problem[] = []
  const graph = new Graph()
  if (countNodes(draft as Partial<Plan>) > LIMITS.nodes)
    return {
      plan: { nodes: [] },
      graph,
      output: null,
      problems: [createProblem('too_large', createNodeLimitMessage(), ROOT_LOCATION)],
    }

  const { plan, specs } = compile(draft, problems)
  const { outer } = graph.add(specs, problems)
  const outputParser = new ExpressionParser(ROOT_LOCATION, problems)
  const output = plan.output === undefined ? null : outputParser.parseTemplate(plan.output, ['output'], 'peek')
  const unresolved = [...outer, ...outputParser.references.filter((reference) => !graph.find(reference.name))]
  reportUnknownReferences(
    unresolved.filter((reference) => reference.name !== 'input' || !reference.path || reference.path.meta),
    graph,
    problems,
  )
  checkUnresolvedEdges(draft, graph, problems)
  checkReferenceSchemas(graph, outputParser.references, problems)
  checkNested(graph, problems)
  for (const key of findInlineCredentials(plan, plan.input)) problems.push(createCredentialProblem(key))
  return { plan, graph, output, problems: deduplicateProblems(problems) }
}

export function countNodes(container: { nodes?: unknown } | null): number {
  const nodes = container?.nodes
  return Array.isArray(nodes) ? nodes.reduce((count: number, node) => count + 1 + countNodes(node), 0) : 0
}

function checkNested(graph: Graph, problems: Problem[]): void {
  checkJoins(graph, problems)
  for (const spec of graph.listSpecs()) {
    checkReferenceSchemas(graph, spec.references, problems)
    checkUpstreamReads(spec, graph, problems)
    const body = getBodyGraph(spec)
    if (body) checkNested(body, problems)
  }
}

export function reportUnknownReferences(references: readonly NodeReference[], graph: Graph, problems: Problem[]): void {
  const names = references.length
    ? [...new Set([...graph.listNames(), ...listAllSpecs(graph).map((spec) => spec.id), 'input'])]
    : []
  references.forEach((reference, index) => {
    const { name, location } = reference
    const suggestion =
      index < MAX_SUGGESTIONS
        ? findClosestName(
            name,
            names.filter((known) => known !== name && known !== location.node),
          )
        : undefined
    const problem = createProblem('unknown_dependency', describeUnknownReference(reference, suggestion), location)
    if (location.node !== null) {
      const dropFix = { kind: 'drop_edge', from: name, to: location.node } as const
      problem.fixes =
        suggestion === undefined
          ? [dropFix]
          : [{ kind: 'use_id', node: location.node, wrong: name, right: suggestion }, dropFix]
    }
    problems.push(problem)
  })
}

function describeUnknownReference({ name, path }: NodeReference, closestName: string | undefined): Message {
  const suggestion = createSuggestion(closestName)
  if (!path) return createProblemMessage('reference.unknownDependency', { name, suggestion })
  if (path.meta || !RESERVED_NAMES.includes(name))
    return createProblemMessage('reference.unknownNode', { path: path.text, name, suggestion })
  if (name === 'index') return createProblemMessage('reference.indexOutsideLoop')
  return createProblemMessage('reference.outsideLoop', { name, loop: name === 'item' ? 'for_each' : 'repeat' })
}

/** Removes duplicates. A field that violates the schema is dropped, and must not also be reported as missing. */
function deduplicateProblems(problems: readonly Problem[]): Problem[] {
  const seen = new Set<string>()
  return problems.filter(({ code, path, message }) => {
    const key = `${path.join()} ${code === 'schema' ? '' : message}`
    return !seen.has(key) && seen.add(key)
  })
}

/** Returns the specs of all nodes in `graph`, recursively. A loop is represented by its body. */
export function listAllSpecs(graph: Graph): NodeSpec[] {
  const specs: NodeSpec[] = []
  for (const spec of graph.listSpecs()) {
    const body = getBodyGraph(spec)
    if (!isLoop(spec)) specs.push(spec)
    if (body) for (const nestedSpec of listAllSpecs(body)) specs.push(nestedSpec)
  }
  return specs
}

/** Returns a warning for each call in `specs` to a tool that is not in `known`. */
export function findUnknownTools(
  graph: Graph,
  known: readonly string[],
  specs: readonly NodeSpec[] = listAllSpecs(graph),
): Problem[] {
  const problems: Problem[] = []
  const names = new Set(known)
  const messages = new Map<string, Message>()
  const agentStepSpecs = new Set(
    specs.flatMap(({ work }) => (work.kind === 'group' && work.agent ? work.body.listSpecs() : [])),
  )
  const reportUnknownTool = (spec: NodeSpec, field: string, name: string, agentReason?: Message): void => {
    if (names.has(name) || name === '') return
    const reason = agentReason ?? createProblemMessage('tool.unknown', { tool: name })
    if (!messages.has(reason.message)) {
      const suggestion = createSuggestion(
        findClosestName(name, field === 'agent' ? [...known, ...Object.keys(BUILT_IN_AGENTS)] : known),
      )
      messages.set(reason.message, createProblemMessage('tool.simulatedOnly', { reason, suggestion }))
    }
    problems.push(createProblem('unknown_tool', messages.get(reason.message)!, extendLocation(spec.location, field)))
  }
  for (const spec of specs) {
    const { work } = spec
    if (work.kind === 'call' && !agentStepSpecs.has(spec)) reportUnknownTool(spec, 'tool', work.tool)
    if (work.kind === 'group' && work.agent) {
      const { name, tools } = work.agent
      if (!tools) reportUnknownTool(spec, 'agent', name, createProblemMessage('tool.unknownAgent', { agent: name }))
      for (const tool of tools ?? [])
        reportUnknownTool(spec, 'agent', tool, createProblemMessage('tool.unknownForAgent', { tool, agent: name }))
    }
    if (spec.fallback?.tool) reportUnknownTool(spec, 'fallback', spec.fallback.tool)
  }
  return problems
}

export interface GraphSummary {
  nodes: number
  /** The count of distinct (dependency name, node) pairs. Dependencies on two members of one race count twice. */
  edges: number
  levels: string[][]
}

export function summarizeGraph(graph: Graph): GraphSummary {
  const levels: string[][] = []
  let edges = 0
  for (const { spec, level } of graph.vertices) {
    if (!spec) continue
    ;(levels[level] ??= []).push(spec.id)
    edges += new Set(
      spec.references
        .filter((reference) => reference.kind !== 'peek' && graph.find(reference.name))
        .map((reference) => reference.name),
    ).size
  }
  return { nodes: graph.listSpecs().length, edges, levels: levels.filter(Boolean) }
}
