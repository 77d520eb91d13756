import { getChild, getValueAtPath, type JsonList, type JsonObject } from '../../plan/values/json.ts'
import type { ProblemFix, Problem } from '../../plan/problem.ts'
import { RESERVED_NAMES } from '../../plan/schema.ts'
import { t } from '../ui/i18n/translate.ts'
import {
  createUniqueId,
  toIdList,
  collectNames,
  mapChildren,
  findDraftNode,
  getChildNodes,
  getParentId,
  setAtPath,
  getShortId,
  updateNode,
  type Draft,
} from './draft.ts'
import { addNode, removeEdge, addDependency } from './edits.ts'
import { removeAllReferences, redirectReferences, removeDependency } from './references.ts'
import { wrapInGroup } from './restructure.ts'

const DEFAULT_LOOP_ROUNDS = 3
const MAX_SUGGESTED_SOURCES = 3

export function describeFix(fix: ProblemFix): string {
  switch (fix.kind) {
    case 'drop_edge':
      return t('problems.removeEdge', fix)
    case 'add_edge':
      return t('problems.addEdge', fix)
    case 'use_id':
      return t('problems.useValue', { value: fix.right })
    case 'place_link':
      return fix.edge ? t('problems.addEdge', fix.edge) : t('problems.removeUnresolvedEdge')
    case 'make_loop':
      return t('problems.makeLoop', { count: DEFAULT_LOOP_ROUNDS })
    case 'drop_all_edges':
      return t('problems.removeAllEdges')
    case 'set_join':
      return fix.join === 'any' ? t('problems.joinAny') : t('problems.joinAll')
    case 'soften_edges':
      return t('problems.softenEdges')
    case 'set_value':
      return t('problems.useValue', { value: fix.value })
    case 'rename_field':
      return t('problems.renameField', { name: fix.name })
    case 'remove_field':
      return t('common.remove', { name: fix.path.at(-1)! })
    case 'add_aggregate':
      return t('problems.addAggregate')
  }
}

export function applyFix(draft: Draft, fix: ProblemFix): Draft {
  switch (fix.kind) {
    case 'drop_edge':
      return removeEdge(draft, [fix.from], fix.to)
    case 'add_edge':
      return updateNode(draft, fix.to, (node) => addDependency(node, fix.from, false))
    case 'use_id':
      return updateNode(draft, fix.node, (node) => redirectReferences(node, fix.wrong, fix.right))
    case 'place_link': {
      const remaining = (draft.edges as JsonList).toSpliced(fix.index, 1)
      const updated = setAtPath(draft, ['edges'], remaining.length ? remaining : undefined)
      const { edge } = fix
      return edge ? updateNode(updated, edge.to, (node) => addDependency(node, edge.from, false)) : updated
    }
    case 'make_loop':
      return convertCycleToLoop(draft, fix.cycle)
    case 'drop_all_edges': {
      const names = [...collectNames(getChildNodes(draft))]
      return mapChildren(draft, (node) => {
        const { depends_on: _hard, soft_depends_on: _soft, accept, ...remaining } = node
        const text = JSON.stringify(remaining)
        return {
          ...names.filter((name) => text.includes(name)).reduce(removeAllReferences, remaining),
          ...(accept !== undefined && { accept }),
        }
      })
    }
    case 'set_join':
      return updateNode(draft, fix.node, (node) => ({ ...node, join: fix.join }))
    case 'soften_edges':
      return updateNode(draft, fix.to, (node) =>
        fix.from.reduce((result, name) => addDependency(result, name, true), node),
      )
    case 'set_value':
      return setAtPath(draft, fix.path, fix.value)
    case 'remove_field':
      return setAtPath(draft, fix.path, undefined)
    case 'rename_field': {
      const parentPath = fix.path.slice(0, -1)
      const fields = Object.entries(getValueAtPath(draft, parentPath) as JsonObject)
      return setAtPath(
        draft,
        parentPath,
        Object.fromEntries(fields.map(([key, value]) => [key === fix.path.at(-1) ? fix.name : key, value])),
      )
    }
    case 'add_aggregate': {
      // With soft edges the aggregate returns null when all its sources are skipped, so its dependent still runs.
      const [added, id] = addNode(draft, getParentId(fix.to), 'either', {
        type: 'aggregate',
        soft_depends_on: fix.from,
        params: { mode: 'first' },
      })
      return updateNode(added, fix.to, (node) =>
        addDependency(fix.from.reduce(removeDependency, node), id.split('/').at(-1)!, false),
      )
    }
  }
}

/** Moves the nodes of `cycle` into a repeating group. Each back edge becomes a reference to the previous iteration. */
function convertCycleToLoop(draft: Draft, cycle: readonly string[]): Draft {
  const redirectBackEdges = (node: JsonObject): JsonObject => {
    const laterNames = cycle.slice(cycle.length > 1 ? cycle.indexOf(node.id as string) + 1 : 0)
    return laterNames.reduce((result, name) => redirectReferences(result, name, `previous.${name}`, null), node)
  }
  return wrapInGroup(draft, cycle, 'loop', { repeat: { max: DEFAULT_LOOP_ROUNDS } }, redirectBackEdges)[0]
}

/**
 * Suggests an earlier node for a reference to the node itself or to a missing node. Models that use 1-based indexes
 * produce these errors.
 */
function suggestSourceFixes([first]: readonly ProblemFix[], draft: Draft): ProblemFix[] {
  if (first?.kind !== 'drop_edge') return []
  const { from: invalidId, to: id } = first
  const siblings = getChildNodes(findDraftNode(draft, getParentId(id))).map((node) => getChild(node, 'id'))
  if (invalidId !== getShortId(id) && collectNames(getChildNodes(findDraftNode(draft, getParentId(id)))).has(invalidId))
    return []
  const dependencies = toIdList(findDraftNode(draft, id)?.depends_on)
  if (dependencies.includes(invalidId)) return []
  const sources = dependencies.length
    ? dependencies
    : toIdList([siblings[siblings.indexOf(getShortId(id)) - 1] ?? null])
  return sources
    .slice(0, MAX_SUGGESTED_SOURCES)
    .map((suggestedId) => ({ kind: 'use_id', node: id, wrong: invalidId, right: suggestedId }))
}

/**
 * Returns the fixes attached to the problem, or else fixes derived from the invalid field. The default fix removes the
 * field.
 */
export function listFixes({ code, path, fixes }: Problem, draft: Draft): readonly ProblemFix[] {
  const value = getValueAtPath(draft, path)
  const field = path.at(-1)
  if (fixes.length) return [...suggestSourceFixes(fixes, draft), ...fixes]
  if (value === undefined || code === 'unknown_tool' || code === 'unknown_upstream' || typeof field !== 'string')
    return fixes
  if (field === 'id') {
    const baseName = RESERVED_NAMES.includes(value as string)
      ? `${value}_node`
      : String(value).replace(/[^\p{L}\p{N}_-]+/gu, '_')
    return [
      { kind: 'set_value', path, value: createUniqueId(getValueAtPath(draft, path.slice(0, -3)), baseName || 'node') },
    ]
  }
  return field === 'params' || field === 'nodes' ? [] : [{ kind: 'remove_field', path }]
}
