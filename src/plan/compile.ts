import { compileLoop } from './compile-loop.ts'
import { compileFallback, createRetryPolicy, DEFAULT_RETRY } from './compile-policies.ts'
import { estimateDurationMs } from './duration-estimate.ts'
import { ExpressionParser } from './expression-parser.ts'
import { addParamEscaping } from './expressions/param-escaping.ts'
import { Graph } from './graph.ts'
import { createProblemMessage } from './messages/problem-messages.ts'
import { checkFields } from './node-rules.ts'
import { AGENT_STEP_ID_PATTERN } from './node-types/agents.ts'
import type { AgentPrimitive, GroupPrimitive } from './node-types/primitives.ts'
import { getDescriptor } from './node-types/registry.ts'
import { createProblem, extendLocation, type PlanLocation, type Problem } from './problem.ts'
import { getNodeLocation } from './sanitize.ts'
import type { Plan, PlanNode } from './schema.ts'
import { EMPTY_PARAMS, type NodeReference, type ReferenceKind, type NodeSpec, type NodeWork } from './spec.ts'
import { parseDurationMs } from './values/duration.ts'

const DEFAULT_ATTEMPT_TIMEOUT_MS = 600_000

/** The plan-level data that compiling a node requires. */
interface CompileContext extends Pick<Plan, 'settings' | 'agents'> {
  /** The children of a group, if the editor has already compiled them. */
  compiledChildren?: NodeSpec[] | undefined
}

export function compileNodes(
  nodes: readonly PlanNode[],
  parent: PlanLocation,
  plan: CompileContext,
  problems: Problem[],
  startIndex = 0,
): NodeSpec[] {
  return nodes.map((node, index) => {
    const location = getNodeLocation(parent, node.id, startIndex + index)
    checkFields(node, location, problems)
    return compileNode(node, location, plan, problems)
  })
}

function compileNode(node: PlanNode, location: PlanLocation, plan: CompileContext, problems: Problem[]): NodeSpec {
  const defaults = plan.settings?.defaults ?? {}
  const descriptor = getDescriptor(node)
  const inherited = descriptor.makesCalls ? defaults : {}
  const bodyParser = new ExpressionParser(location, problems)
  const work = compileWork(node, location, bodyParser, plan, problems)
  const params = descriptor.getParams?.(node) ?? node.params
  const timeout = node.timeout ?? inherited.timeout
  const attemptTimeout = node.attempt_timeout ?? defaults.attempt_timeout
  const retry = node.retry ?? inherited.retry
  const controlParser = new ExpressionParser(location, problems)
  const spec: NodeSpec = {
    id: node.id,
    source: node,
    location,
    work,
    references: [],
    params: params
      ? addParamEscaping(work.kind === 'call' ? work.tool : undefined, bodyParser.parseTemplate(params, ['params']))
      : EMPTY_PARAMS,
    condition: controlParser.parseCondition(node.condition, ['condition']),
    accept: bodyParser.parseCondition(node.accept, ['accept'], node.id),
    joinAny: (node.join ?? descriptor.defaultJoin) === 'any',
    raceGroup: node.race_group ?? null,
    delay: parseDurationMs(node.delay ?? 0),
    retry: retry ? createRetryPolicy(retry) : DEFAULT_RETRY,
    timeout: timeout === undefined ? null : parseDurationMs(timeout),
    attemptTimeout: attemptTimeout === undefined ? DEFAULT_ATTEMPT_TIMEOUT_MS : parseDurationMs(attemptTimeout),
    fallback: compileFallback(node, bodyParser),
    onFailure: node.on_failure ?? (node.race_group === undefined ? inherited.on_failure : null) ?? 'skip_downstream',
    estimate: estimateDurationMs(node, work),
  }
  if (node.simulate) {
    const { add_nodes: _added, replan: _reply, rounds, ...script } = node.simulate
    const outputs = [script, ...(rounds ?? [])].map((part) => [
      part.output ?? null,
      ...(part.attempts ?? []).map((attempt) => attempt.output ?? null),
    ])
    bodyParser.parseTemplate(outputs, ['simulate'], 'peek')
  }
  const declaredReferences = listDeclaredReferences(node, location)
  if (node.for_each !== undefined || node.repeat)
    return compileLoop(spec, declaredReferences, bodyParser, controlParser)
  return { ...spec, references: [...declaredReferences, ...controlParser.references, ...bodyParser.references] }
}

function listDeclaredReferences(node: PlanNode, location: PlanLocation): NodeReference[] {
  const listFieldReferences = (field: 'depends_on' | 'soft_depends_on', kind: ReferenceKind): NodeReference[] =>
    (node[field] ?? []).map((name, index) => ({
      name,
      kind,
      location: extendLocation(location, field, index),
      path: null,
    }))
  return [...listFieldReferences('depends_on', 'hard'), ...listFieldReferences('soft_depends_on', 'soft')]
}

function compileWork(
  node: PlanNode,
  location: PlanLocation,
  bodyParser: ExpressionParser,
  plan: CompileContext,
  problems: Problem[],
): NodeWork {
  const primitive = getDescriptor(node).compile(node, bodyParser, plan.agents)
  switch (primitive.kind) {
    case 'call':
    case 'compute':
    case 'approval':
      return primitive
    case 'group':
      return compileGroup(
        primitive,
        plan.compiledChildren ?? compileNodes(node.nodes ?? [], location, plan, problems),
        bodyParser,
        problems,
      )
    case 'agent':
      return compileAgent(primitive, node, location, bodyParser, plan, problems)
  }
}

function compileGroup(
  group: GroupPrimitive,
  children: NodeSpec[],
  bodyParser: ExpressionParser,
  problems: Problem[],
): NodeWork {
  const body = new Graph()
  const { outer } = body.add(children, problems)
  const output = group.output === undefined ? null : bodyParser.parseTemplate(group.output, ['output'])
  bodyParser.references = [
    ...bodyParser.references.filter((reference) => !body.find(reference.name)),
    ...outer.map(toContainerReference),
  ]
  return { kind: 'group', body, output }
}

function compileAgent(
  { agent, firstStep }: AgentPrimitive,
  node: PlanNode,
  location: PlanLocation,
  bodyParser: ExpressionParser,
  plan: CompileContext,
  problems: Problem[],
): NodeWork {
  const { retry, attempt_timeout, simulate } = node
  const first = compileNode(
    { id: 'thought_1', retry, attempt_timeout, simulate, ...firstStep },
    location,
    plan,
    problems,
  )
  const references = [...listDeclaredReferences(node, location), ...first.references]
  const conflictingReference = references.find((reference) => AGENT_STEP_ID_PATTERN.test(reference.name))
  if (conflictingReference)
    problems.push(
      createProblem(
        'schema',
        createProblemMessage('graph.agentStepId', { name: conflictingReference.name }),
        conflictingReference.location,
      ),
    )
  const body = new Graph()
  // The timeout and failure policy apply to the `sub_agent` node, not to its individual steps.
  body.add(
    [{ ...first, references: conflictingReference ? [] : references, timeout: null, onFailure: 'skip_downstream' }],
    [],
  )
  bodyParser.references = bodyParser.references.concat(first.references)
  return { kind: 'group', body, output: null, agent }
}

/**
 * Converts a child's external reference to its container's: equally strict, but not a declared edge of the container.
 */
function toContainerReference(reference: NodeReference): NodeReference {
  if (reference.kind === 'hard') return { ...reference, kind: 'read' }
  return reference.kind === 'soft' ? { ...reference, kind: 'wait' } : reference
}
