import type { Graph } from './graph.ts'
import { createProblem, extendLocation, type ProblemFix, type Problem } from './problem.ts'
import { RESERVED_NAMES } from './schema.ts'
import type { NodeSpec } from './spec.ts'
import { findClosestName, createSuggestion } from './values/suggestions.ts'
import { findUpstreamReads } from './expressions/upstream-reads.ts'
import { createProblemMessage } from './messages/problem-messages.ts'

const MAX_PROBLEMS_PER_SCRIPT = 20

/** Cached, because the editor revalidates the same specs after every edit. */
const namesBySpec = new WeakMap<NodeSpec, Set<string>>()

/**
 * Reports each `upstream.NAME` in a script where NAME is not a dependency. It is only a warning, because the script may
 * handle undefined.
 */
export function checkUpstreamReads(spec: NodeSpec, graph: Graph, problems: Problem[]): void {
  const source = spec.source.params?.source
  if (spec.work.kind !== 'call' || spec.work.tool !== 'code' || typeof source !== 'string') return
  if (!namesBySpec.has(spec))
    namesBySpec.set(spec, new Set(findUpstreamReads(source).map(({ members }) => members[0]!.name)))
  const dependencies = new Set(
    spec.references
      .filter(({ kind, name }) => kind !== 'peek' && !RESERVED_NAMES.includes(name))
      .map(({ name }) => name),
  )
  const unknownNames = [...namesBySpec.get(spec)!].filter((name) => !dependencies.has(name) && !(name in {}))
  const node = spec.location.node!
  for (const name of unknownNames.slice(0, MAX_PROBLEMS_PER_SCRIPT)) {
    const isSibling = name !== spec.id && graph.find(name) !== undefined
    const suggestion = isSibling ? undefined : findClosestName(name, [...dependencies])
    const fixes: ProblemFix[] = isSibling ? [{ kind: 'add_edge', from: name, to: node }] : []
    if (suggestion !== undefined) fixes.push({ kind: 'use_id', node, wrong: name, right: suggestion })
    const message = createProblemMessage('reference.unknownUpstream', {
      name,
      suggestion: createSuggestion(suggestion),
    })
    problems.push(createProblem('unknown_upstream', message, extendLocation(spec.location, 'params', 'source'), fixes))
  }
}
