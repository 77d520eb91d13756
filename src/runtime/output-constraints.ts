import type { CompiledPlan } from '../plan/check.ts'
import { compileNodes } from '../plan/compile.ts'
import type { Comparison, Operand, TestExpression } from '../plan/expressions/condition.ts'
import { sanitizeNodes } from '../plan/sanitize.ts'
import { Graph } from '../plan/graph.ts'
import { getValueAtPath, type Json, type JsonKey } from '../plan/values/json.ts'
import { MULTI_SELECTOR, type ParsedPath, type PathStep } from '../plan/expressions/path.ts'
import type { ValueRead } from '../plan/node-types/primitives.ts'
import { isError, ROOT_LOCATION, type Problem } from '../plan/problem.ts'
import { getBodyGraph, getGroupBody, isLoop, type NodeSpec } from '../plan/spec.ts'
import { parseTemplate, listTemplatePaths, type Template } from '../plan/expressions/template.ts'
import { importNodes } from './call-context.ts'

/** A constraint that a condition puts on a value. A lower `rank` has a higher priority. */
export interface ValueConstraint {
  rank: number
  operator: Comparison | 'match' | 'search' | 'present'
  comparedValue: Json
  appliesToLength: boolean
  expectedResult: boolean
}

/** The fields and items that a plan reads from one value, and the constraints on each. */
export class ConstraintTree {
  readonly fields = new Map<string, ConstraintTree>()
  items: ConstraintTree | undefined
  minItemCount = 0
  readonly constraints: ValueConstraint[] = []

  getChild(step: PathStep): ConstraintTree {
    if (typeof step === 'string') return this.fields.get(step) ?? this.fields.set(step, new ConstraintTree()).get(step)!
    if (step !== MULTI_SELECTOR) this.minItemCount = Math.max(this.minItemCount, step < 0 ? -step : step + 1)
    return (this.items ??= new ConstraintTree())
  }
}

/** A graph, with the container node that owns it and the enclosing scope. */
interface GraphScope {
  graph: Graph
  owner?: NodeSpec
  outer?: GraphScope
}

type PendingRead = [
  spec: NodeSpec,
  scope: GraphScope,
  steps: readonly PathStep[],
  constraint: ValueConstraint | undefined,
]

/** Bounds the paths of a loop that reads its own output, which would otherwise grow indefinitely. */
const MAX_PATH_LENGTH = 24
const MIRRORED_OPERATORS: Partial<Record<string, Comparison>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' }

/** Traces every reference back, through computations, races and containers, to the call whose output it reads. */
export class ConstraintCollector {
  readonly byId = new ConstraintTree()
  private readonly pendingReads: PendingRead[] = []
  private readonly seen = new Map<NodeSpec, Set<string>>()
  private rank = 0

  constructor(private readonly compiled: CompiledPlan) {
    const rootScope = { graph: compiled.graph }
    this.visit(rootScope)
    if (compiled.output) for (const path of listTemplatePaths(compiled.output)) this.readPath(path, rootScope)
    for (const pendingRead of this.pendingReads) this.trace(...pendingRead)
  }

  private visit(scope: GraphScope): void {
    for (const spec of scope.graph.listSpecs()) {
      const { work, source } = spec
      const bodyScope = getBodyScope(spec, scope)
      if (spec.condition) this.addTestConstraints(spec.condition.test, scope, true)
      // A node fails if its `accept` condition is false, so this constraint has the highest priority.
      if (spec.accept) this.addTestConstraints(spec.accept.test, scope, true, -1e9)
      if (work.kind === 'compute') {
        for (const { test } of work.conditions ?? []) this.addTestConstraints(test, scope, true)
        for (const read of work.listRequiredReads?.(listReferencedNames(spec)) ?? []) this.readValue(read, scope)
      }
      if (work.kind === 'repeat' && work.until) this.addTestConstraints(work.until.test, bodyScope, true, -1e9)
      if (work.kind === 'for_each') this.readThrough(work.items, scope, [MULTI_SELECTOR])
      if (work.kind === 'group' && work.output)
        for (const path of listTemplatePaths(work.output)) this.readPath(path, bodyScope)
      // A loop's dependencies omit `$.item` and `$.previous`, so the templates of its body are also read here.
      const fallback = spec.fallback && (spec.fallback.tool === null ? spec.fallback.value : spec.fallback.params)
      const templates = [
        spec.params,
        ...(fallback ? [fallback] : []),
        ...(isLoop(spec) ? [] : [parseTemplate(source.simulate?.output ?? null)]),
      ]
      for (const path of [
        ...templates.flatMap(listTemplatePaths),
        ...spec.references.flatMap((reference) => reference.path ?? []),
      ])
        this.readPath(path, scope)
      if (getBodyGraph(spec)) this.visit(bodyScope)
      for (const nodes of isLoop(spec) ? [] : [source.simulate?.add_nodes, source.simulate?.replan])
        if (nodes) this.visit({ graph: compileScriptedGraph(nodes), outer: scope })
    }
  }

  private addTestConstraints(test: TestExpression, scope: GraphScope, outcome: boolean, priority = 0): void {
    const constraint = (operator: ValueConstraint['operator'], other: Json, ofLength = false): ValueConstraint => ({
      rank: priority + this.rank++,
      operator,
      comparedValue: other,
      appliesToLength: ofLength,
      expectedResult: outcome,
    })
    switch (test.kind) {
      case 'not':
        return this.addTestConstraints(test.test, scope, !outcome, priority)
      case 'and':
      case 'or':
        return [test.left, test.right].forEach((side) => this.addTestConstraints(side, scope, outcome, priority))
      case 'present':
        return this.readPath(test.path, scope, constraint('present', null))
    }
    const constrainOperand = (side: Operand, operator: ValueConstraint['operator'], other: Json): void => {
      const operand = side.kind === 'length' ? side.of : side
      if (operand.kind === 'path')
        this.readPath(operand.path, scope, constraint(operator, other, side.kind === 'length'))
    }
    // If both operands are mock outputs, the right one is fixed at 2 and the left one is chosen relative to it.
    const [left, right] = [this.getStaticValue(test.left), this.getStaticValue(test.right)]
    if (left !== undefined) return constrainOperand(test.right, MIRRORED_OPERATORS[test.kind] ?? test.kind, left)
    constrainOperand(test.left, test.kind, right === undefined ? 2 : right)
    if (right === undefined) constrainOperand(test.right, outcome ? '==' : '!=', 2)
  }

  private getStaticValue(operand: Operand): Json | undefined {
    if (operand.kind === 'literal') return operand.value
    return operand.kind === 'path' && operand.path.name === 'input'
      ? getValueAtPath(this.compiled.plan.input, operand.path.steps as JsonKey[])
      : undefined
  }

  private readPath(path: ParsedPath, scope: GraphScope, constraint?: ValueConstraint): void {
    if (!path.meta) this.read(path.name, scope, path.steps, path.query ? undefined : constraint)
  }

  private readValue({ source, steps }: ValueRead, scope: GraphScope, constraint?: ValueConstraint): void {
    if (typeof source === 'string') this.read(source, scope, steps, constraint)
    else this.readThrough(source, scope, steps, constraint)
  }

  private read(name: string, startScope: GraphScope, steps: readonly PathStep[], constraint?: ValueConstraint): void {
    for (let scope: GraphScope | undefined = startScope; scope; scope = scope.outer) {
      const { graph, owner } = scope
      if (name === 'item' && owner?.work.kind === 'for_each')
        return this.readThrough(owner.work.items, scope.outer!, [MULTI_SELECTOR, ...steps], constraint)
      const vertex = graph.find(name === 'previous' && owner?.work.kind === 'repeat' ? owner.id : name)
      if (!vertex) continue
      for (const spec of vertex.spec ? [vertex.spec] : vertex.ins.map((link) => link.from.spec!))
        this.pendingReads.push([spec, scope, steps, constraint])
      return
    }
  }

  private readThrough(
    template: Template,
    scope: GraphScope,
    steps: readonly PathStep[],
    constraint?: ValueConstraint,
  ): void {
    const [step, ...remainingSteps] = steps
    if (template.kind === 'reference' && !template.path.meta) {
      const { name, steps: referenceSteps, query } = template.path
      this.read(name, scope, [...referenceSteps, ...(query ? remainingSteps : steps)], constraint)
    } else if (template.kind === 'list')
      for (const item of template.items) this.readThrough(item, scope, remainingSteps, constraint)
    else if (template.kind === 'object')
      for (const [key, field] of template.fields)
        if (key === step) this.readThrough(field, scope, remainingSteps, constraint)
  }

  private trace(
    spec: NodeSpec,
    scope: GraphScope,
    steps: readonly PathStep[],
    constraint: ValueConstraint | undefined,
  ): void {
    const seen = this.seen.get(spec) ?? new Set<string>()
    const key = `${steps.map(String)} ${constraint?.rank}`
    if (seen.has(key) || steps.length > MAX_PATH_LENGTH) return
    this.seen.set(spec, seen.add(key))
    const { work, source, id } = spec
    const [step, ...remainingSteps] = steps
    const bodyScope = getBodyScope(spec, scope)
    const computedReads = work.kind === 'compute' && work.traceOutputPath?.(steps, listReferencedNames(spec))
    if (work.kind === 'repeat') this.read(id, bodyScope, steps, constraint)
    else if (work.kind === 'for_each' && step !== undefined) this.read(id, bodyScope, remainingSteps, constraint)
    else if (work.kind === 'for_each') this.readThrough(work.items, scope, [], constraint)
    else if (work.kind === 'group' && work.output) this.readThrough(work.output, bodyScope, steps, constraint)
    else if (computedReads) for (const read of computedReads) this.readValue(read, scope, constraint)
    else if (getGroupBody(spec) && typeof step === 'string') this.read(step, bodyScope, remainingSteps, constraint)
    else if (source.simulate?.output !== undefined)
      this.readThrough(parseTemplate(source.simulate.output), scope, steps, constraint)
    // Recorded for every node type, because the node's fallback call may also need a mock output.
    if (!isLoop(spec))
      steps
        .reduce((tree, next) => tree.getChild(next), this.byId.getChild(id))
        .constraints.push(...(constraint ? [constraint] : []))
  }
}

function listReferencedNames({ references }: NodeSpec): string[] {
  return references.map(({ name }) => name)
}

function getBodyScope(spec: NodeSpec, scope: GraphScope): GraphScope {
  const graph = getBodyGraph(spec)
  return graph ? { graph, owner: spec, outer: scope } : scope
}

function compileScriptedGraph(nodes: readonly Json[]): Graph {
  const graph = new Graph()
  const problems: Problem[] = []
  const specs = compileNodes(sanitizeNodes(importNodes(nodes), ROOT_LOCATION, problems), ROOT_LOCATION, {}, problems)
  // Invalid nodes are rejected when they are added at run time, so they read no outputs.
  if (!problems.some(isError)) graph.add(specs, [])
  return graph
}
