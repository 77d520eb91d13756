import { MissingFieldError, parsePath, readPath } from '../../plan/expressions/path.ts'
import { findReachableVertices } from '../../plan/graph-traversal.ts'
import type { Graph } from '../../plan/graph.ts'
import { getChildSchema, getOutputSchema } from '../../plan/output-schemas.ts'
import { getBodyGraph, isLoop, type NodeSpec } from '../../plan/spec.ts'
import { getChild, getOwn, isList, isObject, type Json, type JsonKey } from '../../plan/values/json.ts'
import { isRunOfActivePlan } from '../state/visibility.ts'
import type { Workspace } from '../state/workspace.ts'
import { formatPreview } from '../ui/card-text.ts'
import { t, translateError } from '../ui/i18n/translate.ts'

export interface Completion {
  label: string
  /** The value in the last run, or else an example value or a description. */
  detail: string
  insert: string
}

/** A name that can be completed: a node, a loop variable, the input, or a field of one of these. */
interface CompletionSource {
  name: string
  value: Json | undefined
  schema?: Json | undefined
  detail?: string | undefined
}

const MAX_OPTIONS = 50
const NAME_CHARACTER = String.raw`[\p{L}\p{M}\p{N}_-]`
const PARTIAL_PATH = new RegExp(String.raw`\$((?:\.${NAME_CHARACTER}+|\[\d+\])*)\.(${NAME_CHARACTER}*)$`, 'u')

/**
 * Returns the containers that enclose the node `id`, innermost first. `spec` is the node or its ancestor in that
 * container.
 */
function listScopes(planGraph: Graph, id: string): { graph: Graph; prefix: string; spec: NodeSpec | undefined }[] {
  let graph: Graph | null = planGraph
  let prefix = ''
  return id
    .split('/')
    .flatMap((name) => {
      const scope = graph && { graph, prefix, spec: graph.getNode(name)?.spec ?? undefined }
      const bodySpec = scope?.spec && (isLoop(scope.spec) ? getBodyGraph(scope.spec)!.vertices[0]!.spec! : scope.spec)
      graph = bodySpec ? getBodyGraph(bodySpec) : null
      prefix += `${name}${scope?.spec && isLoop(scope.spec) ? '[0]' : ''}/`
      return scope ?? []
    })
    .toReversed()
}

/** Returns the names that the node `id` can reference, direct dependencies first. Downstream nodes are excluded. */
function listCompletionSources(workspace: Workspace, id: string, lastRunOnly = false): CompletionSource[] {
  const { draft, checked } = workspace.plan.state
  const run = isRunOfActivePlan(workspace) ? workspace.run!.log : undefined
  const nodes = listScopes(checked.graph, id).flatMap(({ graph, prefix, spec }) => {
    const self = spec && graph.getNode(spec.id)
    const downstream = findReachableVertices(self ? [self] : [])
    const dependencies = new Set(self?.ins.map(({ from }) => from))
    const readable = graph.vertices
      .filter((vertex) => !downstream.has(vertex))
      .toSorted((a, b) => Number(dependencies.has(b)) - Number(dependencies.has(a)))
    const firstIterationScope = run?.findNode(`${prefix}${spec?.id}[0]`)?.scope
    const variables =
      spec && isLoop(spec)
        ? [spec.source.repeat ? 'previous' : 'item', 'index'].map((name) => ({
            name,
            value: firstIterationScope?.getVariable(name),
          }))
        : []
    return [
      ...variables,
      ...readable.map((vertex): CompletionSource => {
        const member = vertex.spec ?? vertex.ins[0]!.from.spec!
        const runNode = run?.findNode(prefix + member.id)?.scope.resolveName(member.id)
        const example = lastRunOnly
          ? undefined
          : (getOwn(workspace.plan.debugSettings.state.pins, member.location.node!) ?? member.source.simulate?.output)
        return {
          name: vertex.name,
          value: runNode?.edge === 'taken' ? runNode.output : example,
          schema: getOutputSchema(member),
          detail: vertex.spec?.source.name,
        }
      }),
    ]
  })
  return [...nodes, { name: 'input', value: draft.input }]
}

/**
 * Returns the completions for a `{{` or `$.` at the end of `textBefore`. `from` is the offset at which to insert one.
 */
export function completeReference(
  workspace: Workspace,
  textBefore: string,
  textAfter: string,
  id: string,
): { from: number; options: Completion[] } | undefined {
  const openingBraces = /\{\{\s*\$?$/.exec(textBefore)
  const path = PARTIAL_PATH.exec(textBefore)
  if (!openingBraces && !path) return undefined
  const [, parentPath = '', partialName = ''] = path ?? []
  const [name, ...keys] = [...parentPath.matchAll(/\.([^.[]+)|\[(\d+)\]/g)].map(
    ([, field, index]): JsonKey => field ?? Number(index),
  )
  const sources = listCompletionSources(workspace, id)
  const root = sources.find((source) => source.name === name)
  const candidates =
    name === undefined
      ? sources
      : root
        ? listFieldSources(keys.reduce(getChild, root.value), keys.reduce(getChildSchema, root.schema))
        : []
  const options = candidates
    .filter((source) => source.name.toLowerCase().startsWith(partialName.toLowerCase()) && source.name !== partialName)
    .slice(0, MAX_OPTIONS)
    .map(({ name: label, value, detail = '' }) => ({
      label,
      detail: value === undefined ? detail : formatPreview(value, 40, true),
      insert: `${openingBraces ? '{{ $.' : ''}${label}${/\{\{[^}]*$/.test(textBefore) && !/^[^{\n]*\}\}/.test(textAfter) ? ' }}' : ''}`,
    }))
  return options.length
    ? { from: openingBraces ? openingBraces.index : textBefore.length - partialName.length, options }
    : undefined
}

/** Returns the cursor offset within `insert`: before the closing braces, so that typing a dot completes the fields. */
export function getCursorOffset({ insert }: Completion): number {
  return insert.replace(/ \}\}$/, '').length
}

function listFieldSources(value: Json | undefined, schema: Json | undefined): CompletionSource[] {
  const schemaProperties = getChild(schema, 'properties')
  const names = new Set(
    [value, schemaProperties].flatMap((container) =>
      isObject(container) && !isList(container) ? Object.keys(container) : [],
    ),
  )
  return [...names].map((name) => ({
    name,
    value: getChild(value, name),
    detail: String(getChild(getChildSchema(schema, name), 'type') ?? ''),
  }))
}

/** Returns the value that each path in `text` had in the last run, for up to four paths. */
export function listLastRunValues(
  workspace: Workspace,
  text: string,
  id: string,
): { path: string; value: string; isError?: true }[] {
  const paths = new Set(text.match(new RegExp(String.raw`\$(?:\.${NAME_CHARACTER}+|\[(?:\d+|\*)\])+`, 'gu')))
  const sources = paths.size && workspace.run ? listCompletionSources(workspace, id, true) : []
  return [...paths].slice(0, 4).flatMap((expression) => {
    try {
      const path = parsePath(expression)
      const value = path.meta ? undefined : sources.find(({ name }) => name === path.name)?.value
      return value === undefined
        ? []
        : {
            path: expression,
            value: formatPreview(readPath(path, { getValue: () => value, getMeta: () => null }), 60, true),
          }
    } catch (error) {
      return {
        path: expression,
        isError: true,
        value: error instanceof MissingFieldError ? t('values.missing', { found: error.found }) : translateError(error),
      }
    }
  })
}
