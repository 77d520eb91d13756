import { formatCaseCondition } from '../../plan/cases.ts'
import { isObject, getOwn, type Json, type JsonObject } from '../../plan/values/json.ts'
import type { Point } from '../../plan/layered-layout.ts'
import {
  generateUniqueName,
  toIdList,
  collectNames,
  findDraftNode,
  getChildNodes,
  getParentId,
  setAtPath,
  getShortId,
  createUnshadowedId,
  updateNode,
  type Draft,
} from './draft.ts'
import { listCaseNames, addEdge, setRaceGroup, removePositions, setPositions, type Layout } from './edits.ts'
import { redirectReferences, removeDependency, findMentionedNames } from './references.ts'

/** A subset of a plan's top-level nodes with their positions: the unit of copy and paste. */
export interface PlanFragment {
  nodes: JsonObject[]
  layout: Layout
}

/**
 * Inserts copies of `nodes` with unique ids, preserving the edges between them. Returns the new draft, the new ids and
 * their positions.
 */
export function insertFragment(
  draft: Draft,
  { nodes, layout }: PlanFragment,
  offset: Point,
): [Draft, string[], Layout] {
  const races = toIdList(nodes.map((node) => node.race_group ?? null))
  const names = [...new Set([...toIdList(nodes.map((node) => node.id ?? null)), ...races])]
  const existingNames = collectNames(getChildNodes(draft))
  // New names also avoid the fragment's own names, so that successive renames cannot collide.
  const reservedNames = new Set([...existingNames, ...names])
  const renames = new Map<Json | undefined, string>()
  const suffixCounters = new Map<string, number>()
  for (const name of names.filter((candidate) => existingNames.has(candidate))) {
    renames.set(name, generateUniqueName(reservedNames, name.replace(/_\d+$/, ''), suffixCounters))
    reservedNames.add(renames.get(name)!)
  }
  const copies = nodes.map((node): JsonObject => {
    const redirected = findMentionedNames(node, renames).reduce(
      (copy, oldName) => redirectReferences(copy, oldName, renames.get(oldName)!),
      node,
    )
    return ['id', 'race_group'].reduce(
      (copy, field) => (renames.has(node[field]) ? { ...copy, [field]: renames.get(node[field])! } : copy),
      redirected,
    )
  })
  const shiftedPositions = Object.entries(layout).map(([id, { x, y }]) => [
    renames.get(id) ?? id,
    { x: x + offset.x, y: y + offset.y },
  ])
  return [
    { ...draft, nodes: [...getChildNodes(draft), ...copies] },
    toIdList(copies.map((node) => node.id ?? null)),
    Object.fromEntries(shiftedPositions),
  ]
}

/**
 * Moves the siblings `ids` into a new group, applying `transformMember` to each. External references become
 * `$.group.child`. Returns the new draft and the group's id.
 */
export function wrapInGroup(
  draft: Draft,
  ids: readonly string[],
  baseName: string,
  fields: JsonObject = {},
  transformMember = (node: JsonObject): JsonObject => node,
): [Draft, string] {
  const parent = getParentId(ids[0]!)
  const siblings = getChildNodes(findDraftNode(draft, parent)).filter(isObject)
  const name = createUnshadowedId(draft, parent, baseName)
  const selectedIds = new Set(ids)
  const isSelected = (node: JsonObject): boolean =>
    selectedIds.has(parent ? `${parent}/${node.id}` : (node.id as string))
  // A race cannot span containers, so its other members are moved too.
  const races = new Set(toIdList(siblings.filter(isSelected).map((node) => node.race_group ?? null)))
  const isMember = (node: JsonObject): boolean => isSelected(node) || races.has(node.race_group as string)
  const members = siblings.filter(isMember)
  const memberIdByName = new Map<string, Json | undefined>()
  for (const { id, race_group: race } of members)
    for (const oldName of toIdList([id ?? null, race ?? null]))
      if (!memberIdByName.has(oldName)) memberIdByName.set(oldName, id)
  const redirectToGroup = (node: JsonObject): JsonObject =>
    findMentionedNames(node, memberIdByName).reduce(
      (result, oldName) => redirectReferences(result, oldName, `${name}.${memberIdByName.get(oldName)}`, name),
      node,
    )
  const group = { id: name, type: 'group', ...fields, nodes: members.map(transformMember) }
  const wrapped = updateNode(draft, parent, (container) => ({
    ...container,
    nodes: siblings.flatMap((node) => (node === members[0] ? [group] : isMember(node) ? [] : [redirectToGroup(node)])),
    ...(container.output !== undefined && { output: redirectToGroup({ output: container.output }).output! }),
  }))
  if (parent) return [wrapped, `${parent}/${name}`]
  const positions = members.flatMap(
    ({ id }) => (isObject(draft.layout) && getOwn(draft.layout, id as string)) || [],
  ) as unknown as Point[]
  const cleared = removePositions(wrapped, toIdList(members.map(({ id }) => id ?? null)))
  const [leftmost] = positions.toSorted((a, b) => a.x - b.x || a.y - b.y)
  return [leftmost ? setPositions(cleared, { [name]: leftmost }) : cleared, name]
}

export function createRace(draft: Draft, ids: readonly string[]): Draft {
  const existingRace = toIdList(ids.map((id) => findDraftNode(draft, id)?.race_group ?? null))[0]
  const race = existingRace ?? createUnshadowedId(draft, getParentId(ids[0]!), 'race')
  return ids.reduce((result, id) => setRaceGroup(result, id, race), draft)
}

/**
 * Inserts `middleId` into the edge from `from` to `to`. `aliases` are all names of `from`. A branch case condition
 * moves to `middleId`.
 */
export function insertOnEdge(
  draft: Draft,
  from: string,
  aliases: readonly string[],
  to: string,
  middleId: string,
): Draft {
  const { condition, soft_depends_on: softDependencies } = findDraftNode(draft, to) ?? {}
  const isCase = listCaseNames(findDraftNode(draft, from)).some(
    (name) => condition === formatCaseCondition(getShortId(from), name),
  )
  const disconnected = updateNode(draft, to, (node) =>
    aliases.reduce(removeDependency, isCase ? setAtPath(node, ['condition'], undefined) : node),
  )
  const connected = isCase
    ? updateNode(disconnected, middleId, (node) => ({ ...node, condition: condition! }))
    : addEdge(disconnected, from, middleId)
  if (!toIdList(softDependencies).some((name) => aliases.includes(name))) return addEdge(connected, middleId, to)
  // The new edge is soft too. Referenced aliases stay in `soft_depends_on`, or their references would create hard
  // edges.
  const referencedAliases = aliases.filter(
    (name) =>
      toIdList(softDependencies).includes(name) &&
      redirectReferences(findDraftNode(connected, to)!, name, '_') !== findDraftNode(connected, to),
  )
  return updateNode(connected, to, (node) => ({
    ...node,
    soft_depends_on: [...toIdList(node.soft_depends_on), ...referencedAliases, getShortId(middleId)],
  }))
}
