import { isObject, jsonEquals, type Json, type JsonObject } from '../../plan/values/json.ts'
import { ID_PATTERN } from '../../plan/schema.ts'
import { findDraftNode, getChildNodes, toPlanId, getShortId, type Draft } from './draft.ts'
import { listCaseNames } from './edits.ts'
import { RenameRewriter } from './renames.ts'

interface NodeEntry {
  id: string
  /** The node's index in each enclosing container, joined by slashes. */
  position: string
  node: JsonObject
}

function listNodeEntries(container: Json, prefix = '', parentPosition = ''): NodeEntry[] {
  return getChildNodes(container).flatMap((node, index) => {
    if (!isObject(node)) return []
    const entry = { id: `${prefix}${node.id ?? ''}`, position: `${parentPosition}/${index}`, node }
    return [entry, ...listNodeEntries(node, `${entry.id}/`, entry.position)]
  })
}

function excludeEntries(entries: readonly NodeEntry[], excluded: readonly NodeEntry[]): NodeEntry[] {
  const ids = new Set(excluded.map(({ id }) => id))
  return entries.filter(({ id }) => !ids.has(id))
}

/** Returns whether the id `inner` equals `outer` with one more enclosing group. */
function isWrapped(inner: string, outer: string): boolean {
  const segments = inner.split('/')
  return segments.slice(0, -1).some((_, index) => segments.toSpliced(index, 1).join('/') === outer)
}

function hasSameDefinition(a: JsonObject, b: JsonObject): boolean {
  return ['type', 'tool', 'agent', 'name', 'params'].every((field) => jsonEquals(a[field], b[field]))
}

/** Returns `planId` with the loop indexes of `oldId`. */
function copyLoopIndexes(planId: string, oldId: string): string {
  const [segments, previous] = [planId.split('/'), oldId.split('/')]
  const indexed = segments.map((segment, index) => {
    const oldSegment =
      segments.length === previous.length ? previous[index] : previous.find((other) => toPlanId(other) === segment)
    return segment + (oldSegment?.slice(toPlanId(oldSegment).length) ?? '')
  })
  return indexed.join('/')
}

/**
 * Returns a function that maps the id of a renamed, grouped or ungrouped node in `before` to its id in `after`, and any
 * other id to itself. It compares only the drafts, so it works for canvas edits, YAML edits and undo.
 */
export function createIdMapper(before: Draft, after: Draft): (id: string) => string {
  const [previous, current] = [listNodeEntries(before), listNodeEntries(after)]
  const [removed, added] = [excludeEntries(previous, current), excludeEntries(current, previous)]
  return (id) => {
    const from = removed.find((entry) => entry.id === toPlanId(id))
    const to =
      from &&
      added.find((entry) =>
        removed.length === added.length
          ? entry.position === from.position && hasSameDefinition(entry.node, from.node)
          : isWrapped(entry.id, from.id) || isWrapped(from.id, entry.id),
      )
    return to ? copyLoopIndexes(to.id, id) : id
  }
}

export interface RenameUpdater {
  /** Returns the breakpoint `condition` of the node `nodeId`, with renamed nodes and cases replaced. */
  updateCondition(nodeId: string, condition: string): string
  /**
   * Returns the pinned `output` of the node `nodeId`. A branch's output is a case name, which may have been renamed.
   */
  updateOutput(nodeId: string, output: Json): Json
}

/**
 * Returns functions that apply the renames from `before` to `after` to values stored outside the plan. Each `nodeId` is
 * an id in `before`.
 */
export function createRenameUpdater(before: Draft, after: Draft): RenameUpdater {
  const getMovedId = createIdMapper(before, after)
  const getNodeName = (nodeId: string): string | undefined => {
    const name = getShortId(getMovedId(nodeId))
    return name !== getShortId(nodeId) && ID_PATTERN.test(name) ? name : undefined
  }
  const getCaseName = (branchId: string, caseName: string): string | undefined => {
    const oldNames = listCaseNames(findDraftNode(before, branchId))
    const newNames = listCaseNames(findDraftNode(after, getMovedId(branchId)))
    return oldNames.length === newNames.length && !newNames.includes(caseName)
      ? newNames[oldNames.indexOf(caseName)]
      : undefined
  }
  const rewriter = new RenameRewriter(before, { getNodeName, getCaseName })
  return {
    updateCondition: (nodeId, condition) => rewriter.rewriteExpression(condition, toPlanId(nodeId)),
    updateOutput: (nodeId, output) =>
      typeof output === 'string' ? (getCaseName(toPlanId(nodeId), output) ?? output) : output,
  }
}
