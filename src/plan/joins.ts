import type { TestExpression } from './expressions/condition.ts'
import type { Graph, Vertex } from './graph.ts'
import { sortTopologically } from './graph-traversal.ts'
import { createProblem, extendLocation, type ProblemFix, type Problem } from './problem.ts'
import { getCaseNames } from './spec.ts'
import { findClosestName, createSuggestion, truncateList } from './values/suggestions.ts'
import { createProblemMessage } from './messages/problem-messages.ts'

/**
 * The preconditions for a node not to be skipped. A branch name maps to the required case, and any other condition maps
 * to null.
 */
type Guards = ReadonlyMap<string, string | null>

/** Two cases of one branch that a node requires together. */
type CaseConflict = Record<'branch' | 'first' | 'second', string>

const UNGUARDED: Guards = new Map()
/**
 * Keeps the analysis linear for long condition chains. Dropping a guard can cause a false negative, but never a false
 * positive.
 */
const MAX_GUARDS = 32

/** Reports joins that a branch or a condition would cause to be skipped silently. */
export function checkJoins(graph: Graph, problems: Problem[]): void {
  if (!graph.vertices.some(({ spec }) => spec?.condition || spec?.work.kind === 'approval')) return
  const guards = new Map<Vertex, Guards>()
  const getGuards = (vertex: Vertex): Guards => guards.get(vertex) ?? UNGUARDED

  for (const vertex of sortTopologically(graph.vertices).sorted) {
    const { spec } = vertex
    if (!spec) {
      guards.set(vertex, intersectGuards(vertex.ins.map(({ from }) => getGuards(from))))
      continue
    }
    const declaredVertices = vertex.ins.filter((link) => link.listed === 'hard').map(({ from }) => from)
    const requiredVertices = vertex.ins
      .filter((link) => link.hard && (link.read || !spec.joinAny))
      .map(({ from }) => from)
    const guardSets = [...listOwnGuards(vertex, graph, problems), ...requiredVertices.map(getGuards)]
    if (spec.joinAny) guardSets.push(intersectGuards(declaredVertices.map(getGuards)))

    const { merged, conflict } = mergeGuards(guardSets)
    const listSkippableNames = (vertices: Vertex[]): string[] => {
      const shared = intersectGuards(vertices.map(getGuards))
      return vertices.filter((from) => getGuards(from).size > shared.size).map((from) => from.name)
    }
    if (conflict) {
      const message = createProblemMessage('graph.conflictingCases', { id: spec.id, ...conflict })
      problems.push(
        createProblem(
          'never_runs',
          message,
          spec.location,
          suggestJoinFixes(vertex, listSkippableNames(requiredVertices)),
        ),
      )
    } else if (!spec.joinAny && spec.source.join === undefined) {
      const skippableNames = listSkippableNames(declaredVertices)
      if (skippableNames.length) {
        const message = createProblemMessage('graph.conditionalJoin', {
          id: spec.id,
          names: truncateList(skippableNames),
        })
        problems.push(
          createProblem('conditional_join', message, extendLocation(spec.location, 'depends_on'), [
            ...suggestJoinFixes(vertex, skippableNames),
            { kind: 'set_join', node: spec.location.node!, join: 'all' },
          ]),
        )
      }
    }
    guards.set(vertex, conflict ? UNGUARDED : merged)
  }
}

function listOwnGuards({ spec }: Vertex, graph: Graph, problems: Problem[]): Guards[] {
  const { condition, work, id, location } = spec!
  const guards: Guards[] = work.kind === 'approval' ? [new Map([[`approval ${id}`, null]])] : []
  for (const test of condition ? listConjuncts(condition.test) : []) {
    const [name, expectedCase] = matchEqualityTest(test) ?? []
    const branch = name === undefined ? undefined : graph.find(name)?.spec
    const cases = branch && getCaseNames(branch)
    if (!cases) {
      guards.push(new Map([[`if ${condition!.text}`, null]]))
      continue
    }
    guards.push(new Map([[name!, expectedCase!]]))
    if (!cases.includes(expectedCase!)) {
      const suggestion = createSuggestion(findClosestName(expectedCase!, cases))
      const message = createProblemMessage('graph.unknownCase', { id, branch: name!, name: expectedCase!, suggestion })
      problems.push(createProblem('never_runs', message, extendLocation(location, 'condition')))
    }
  }
  return guards
}

function listConjuncts(test: TestExpression): TestExpression[] {
  return test.kind === 'and' ? [...listConjuncts(test.left), ...listConjuncts(test.right)] : [test]
}

/** Returns `[name, text]` if `test` has the form `$.name == 'text'`. */
export function matchEqualityTest(test: TestExpression): [name: string, text: string] | undefined {
  if (test.kind !== '==') return undefined
  const [path, literal] = test.left.kind === 'path' ? [test.left, test.right] : [test.right, test.left]
  if (path.kind !== 'path' || path.path.meta || path.path.steps.length) return undefined
  return literal.kind === 'literal' && typeof literal.value === 'string' ? [path.path.name, literal.value] : undefined
}

function intersectGuards([first = UNGUARDED, ...otherGuards]: Guards[]): Guards {
  if (otherGuards.every((other) => other === first)) return first
  return new Map(
    [...first].filter(([key, expectedCase]) => otherGuards.every((other) => other.get(key) === expectedCase)),
  )
}

function mergeGuards(guardSets: Guards[]): { merged: Guards; conflict?: CaseConflict } {
  const distinct = [...new Set(guardSets)].filter((guards) => guards.size)
  if (distinct.length < 2) return { merged: distinct[0] ?? UNGUARDED }
  const merged = new Map<string, string | null>()
  for (const [key, expectedCase] of distinct.flatMap((guards) => [...guards])) {
    const existingCase = merged.get(key)
    if (existingCase !== undefined && existingCase !== expectedCase)
      return { merged, conflict: { branch: key, first: existingCase!, second: expectedCase! } }
    if (merged.size < MAX_GUARDS) merged.set(key, expectedCase)
  }
  return { merged }
}

function suggestJoinFixes({ spec, ins }: Vertex, from: string[]): ProblemFix[] {
  const to = spec!.location.node!
  if (!from.length) return []
  const softEdgeFix: ProblemFix = { kind: 'soften_edges', from, to }
  // A node is skipped with any dependency whose value it reads, regardless of `join`, so only a soft edge fixes this.
  const names = new Set(from)
  if (ins.some((link) => link.read && names.has(link.from.name))) return [softEdgeFix]
  return [{ kind: 'set_join', node: to, join: 'any' }, softEdgeFix, { kind: 'add_aggregate', from, to }]
}
