import type { Graph } from './graph.ts'
import { getChild, isList, isObject, type Json } from './values/json.ts'
import { createProblem, type ProblemFix, type Problem } from './problem.ts'
import { findClosestName, createSuggestion, truncateList } from './values/suggestions.ts'
import type { Message } from './messages/message.ts'
import { joinMessages } from './messages/common-messages.ts'
import { createProblemMessage } from './messages/problem-messages.ts'

/** A node id, or a name that an importer could not resolve, with its candidate ids. */
export type EdgeEndpoint = string | { name: string; may_be: string[] }

interface ResolvedEndpoint {
  name: string
  ids: string[]
  /** The error message, if the endpoint is unresolved. */
  error?: Message
}

const MAX_FIXES = 6
/** Computing a suggestion scans every id. */
const MAX_SUGGESTIONS = 50

/** Reports the entries of `edges` that the importer could not turn into dependencies. */
export function checkUnresolvedEdges(draft: Json, graph: Graph, problems: Problem[]): void {
  const links = getChild(draft, 'edges')
  if (!isList(links)) return
  const knownIds = new Set(graph.listSpecs().map(({ id }) => id))
  links.forEach((link, index) => {
    const [from, to] = [
      getChild(link, 'from') ?? getChild(link, 'source'),
      getChild(link, 'to') ?? getChild(link, 'target'),
    ].map((endpoint) => resolveEndpoint(endpoint ?? null, knownIds, index < MAX_SUGGESTIONS)) as [
      ResolvedEndpoint,
      ResolvedEndpoint,
    ]
    const pairs = from.ids
      .slice(0, MAX_FIXES)
      .flatMap((source) => to.ids.slice(0, MAX_FIXES).map((target) => ({ from: source, to: target })))
      .filter((pair) => pair.from !== pair.to)
    const fixes: ProblemFix[] = pairs.slice(0, MAX_FIXES).map((edge) => ({ kind: 'place_link', index, edge }))
    const errors = (from.error?.message === to.error?.message ? [from.error] : [from.error, to.error]).filter(
      (error) => error !== undefined,
    )
    const code = !errors.length
      ? 'schema'
      : from.ids.length > 1 || to.ids.length > 1
        ? 'ambiguous_link'
        : 'unknown_dependency'
    const reason = errors.length ? joinMessages('text.sentences', errors) : createProblemMessage('edge.extraFields')
    const message = createProblemMessage('edge.unresolved', { from: from.name, to: to.name, reason })
    const node = (to.error && !from.error ? from.ids[0] : (to.ids[0] ?? from.ids[0])) ?? null
    problems.push(
      createProblem(code, message, { node, path: ['edges', index] }, [...fixes, { kind: 'place_link', index }]),
    )
  })
}

function resolveEndpoint(endpoint: Json, knownIds: ReadonlySet<string>, shouldSuggest: boolean): ResolvedEndpoint {
  const name = String(isObject(endpoint) ? endpoint.name : endpoint)
  if (!isObject(endpoint) && knownIds.has(name)) return { name, ids: [name] }
  const declaredCandidates = getChild(endpoint, 'may_be')
  const candidates = isList(declaredCandidates)
    ? declaredCandidates.map(String)
    : [shouldSuggest ? findClosestName(name, knownIds) : undefined]
  const ids = candidates.filter((id): id is string => id !== undefined && knownIds.has(id))
  const error =
    ids.length > 1
      ? createProblemMessage('edge.ambiguousNode', { name, ids: truncateList(ids) })
      : createProblemMessage('edge.unknownNode', { name, suggestion: createSuggestion(ids[0]) })
  return { name, ids, error }
}
