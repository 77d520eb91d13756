import { LAYOUT_GAP, type Point } from '../../../plan/layered-layout.ts'
import { isError } from '../../../plan/problem.ts'
import { getOwn } from '../../../plan/values/json.ts'
import { formatTruncatedList } from '../../../plan/values/suggestions.ts'
import {
  findDraftNode,
  getChildNodes,
  getParentId,
  getShortId,
  setAtPath,
  toPlanId,
  updateNode,
  type Draft,
} from '../../editing/draft.ts'
import { addEdge, addNode, removeEdge, removeNodes, setPositions, type Layout } from '../../editing/edits.ts'
import { applyFix, describeFix } from '../../editing/fixes.ts'
import { createRace, insertOnEdge, wrapInGroup } from '../../editing/restructure.ts'
import { CARD_SIZE } from '../../graph/geometry.ts'
import { PositionAllocator } from '../../graph/position-allocator.ts'
import { t } from '../../ui/i18n/translate.ts'
import type { NodeKind } from '../../ui/node-kinds.ts'
import { checkDraft } from '../check-draft.ts'
import { computeLayout } from '../compute-layout.ts'
import type { NodePlacement } from '../view.ts'
import { getShownRun, isShownPlanEditable } from '../visibility.ts'
import type { Workspace } from '../workspace.ts'
import { editPlan, undoEdit } from './edit-plan.ts'

export function parseEdgeId(edge: string): [from: string, to: string] {
  return (JSON.parse(edge) as string[]).map(toPlanId) as [string, string]
}

/**
 * Commits `draft` and renders its new nodes at `positions`. The positions are written only to a plan that has a
 * `layout`.
 */
export function commitWithPositions(workspace: Workspace, draft: Draft, positions: Layout, baseText?: string): boolean {
  return editPlan(
    workspace,
    () => (draft.layout === undefined ? draft : setPositions(draft, positions)),
    undefined,
    positions,
    baseText,
  )
}

export function getSelectedPlanIds(workspace: Workspace): string[] {
  const { draft } = workspace.plan.state
  return [...new Set(workspace.view.state.selected.map(toPlanId))].filter((id) => findDraftNode(draft, id))
}

/**
 * Adds a node. With no placement, it is added to the selected group, or else at the free position nearest to the
 * viewport center.
 */
export function insertNode(
  workspace: Workspace,
  { baseId, fields }: Pick<NodeKind, 'baseId' | 'fields'>,
  { position, after, edge }: NodePlacement = {},
): void {
  const { draft } = workspace.plan.state
  const [selected = ''] = getSelectedPlanIds(workspace)
  const siblingId = edge ? parseEdgeId(edge)[1] : after
  const container = siblingId
    ? getParentId(siblingId)
    : !position && findDraftNode(draft, selected)?.type === 'group'
      ? selected
      : ''
  const [added, id] = addNode(draft, container, baseId, fields)
  const connectedDraft = edge ? splitEdge(added, edge, id) : after ? addEdge(added, after, id) : added
  const layout = workspace.plan.getRenderedLayout()
  const toCardOrigin = ({ x, y }: Point): Point => ({ x: x - CARD_SIZE.width / 2, y: y - CARD_SIZE.height / 2 })
  const previous = after === undefined ? undefined : getOwn(layout, after)
  const preferredPosition = previous
    ? { x: previous.x + CARD_SIZE.width + LAYOUT_GAP.x, y: previous.y }
    : toCardOrigin(workspace.view.viewportCenter)
  const nodePosition = position
    ? toCardOrigin(position)
    : new PositionAllocator(Object.values(layout)).allocateNear(preferredPosition)
  const isCommitted = commitWithPositions(workspace, connectedDraft, container ? {} : { [id]: nodePosition })
  if (isCommitted) workspace.view.revealNode(id)
}

function splitEdge(draft: Draft, edge: string, middleId: string): Draft {
  const [from, to] = parseEdgeId(edge)
  return insertOnEdge(draft, from, listDependencyAliases(draft, from), to, middleId)
}

/** Returns whether `to` may depend on `from`, which must be a sibling of `to` or of one of its enclosing groups. */
export function canConnect(from: string, to: string): boolean {
  const scope = getParentId(from)
  return from !== to && !to.startsWith(`${from}/`) && (scope === '' || to.startsWith(`${scope}/`))
}

export function connectNodes(workspace: Workspace, from: string, to: string): void {
  const connected = addEdge(workspace.plan.state.draft, from, to)
  const { problems } = checkDraft(connected)
  const fixes = problems.flatMap(({ code, node, fixes: problemFixes }) =>
    code === 'cycle' || (code === 'never_runs' && node === to) ? problemFixes : [],
  )
  // Two cases of one branch are mutually exclusive, so a node that depends on both needs `join: any`.
  editPlan(workspace, () =>
    fixes.some(({ kind }) => kind === 'set_join')
      ? updateNode(connected, to, (node) => setAtPath(node, ['join'], 'any'))
      : connected,
  )
  const cycle = fixes.flatMap((fix) =>
    fix.kind === 'make_loop' && fix.cycle.includes(to) && fix.cycle.includes(from) ? fix.cycle : [],
  )
  if (cycle.length === 0) return
  // The new edge is the back edge, so each iteration starts at its target `to`.
  const loop = {
    kind: 'make_loop',
    cycle: [...cycle.slice(cycle.indexOf(to)), ...cycle.slice(0, cycle.indexOf(to))],
  } as const
  workspace.notices.show({
    severity: 'info',
    lifetime: 'until edited',
    title: t('editing.cycle'),
    action: { label: describeFix(loop), run: () => editPlan(workspace, (draft) => applyFix(draft, loop)) },
  })
}

/** Returns the names by which a node can refer to the dependency `from`: for a race, its name and its members' ids. */
export function listDependencyAliases(draft: Draft, from: string): string[] {
  const name = getShortId(from)
  const siblings = getChildNodes(findDraftNode(draft, getParentId(from))) as readonly {
    id?: string
    race_group?: string
  }[]
  return [name, ...siblings.filter((node) => node?.race_group === name).map((node) => node.id!)]
}

export function deleteSelection(workspace: Workspace): void {
  const { selectedEdge } = workspace.view.state
  const { draft, checked } = workspace.plan.state
  const notifyWithUndo = (title: string): void =>
    workspace.notices.show({
      severity: 'info',
      lifetime: 'until edited',
      title,
      action: { label: t('common.undo'), run: () => undoEdit(workspace) },
    })
  if (selectedEdge) {
    const [from, to] = parseEdgeId(selectedEdge)
    editPlan(workspace, () => removeEdge(draft, listDependencyAliases(draft, from), to))
    const serializeOtherFields = ({ depends_on: _hard, soft_depends_on: _soft, ...node }: Draft = {}): string =>
      JSON.stringify(node)
    if (
      serializeOtherFields(findDraftNode(draft, to)) !==
      serializeOtherFields(findDraftNode(workspace.plan.state.draft, to))
    )
      notifyWithUndo(t('editing.referencesRemoved', { from, to }))
  } else {
    editPlan(workspace, () => removeNodes(draft, getSelectedPlanIds(workspace)))
    const previousProblemKeys = new Set(checked.problems.map(({ node, message }) => node + message))
    const newErrors = workspace.plan.state.checked.problems.filter(
      (problem) => isError(problem) && !previousProblemKeys.has(problem.node + problem.message),
    )
    if (newErrors.length)
      notifyWithUndo(
        t('editing.danglingReferences', {
          ids: formatTruncatedList([...new Set(newErrors.map(({ node }) => node ?? 'output'))]),
        }),
      )
  }
  workspace.view.selectNodes([])
}

/** Returns the selected ids if they are editable, share one container and number at least `minCount`. */
export function getSelectedSiblings(workspace: Workspace, minCount: number): string[] | undefined {
  const ids = getSelectedPlanIds(workspace)
  return isShownPlanEditable(workspace) &&
    ids.length >= minCount &&
    ids.every((id) => getParentId(id) === getParentId(ids[0]!))
    ? ids
    : undefined
}

export function groupSelection(workspace: Workspace): void {
  const [grouped, id] = wrapInGroup(workspace.plan.state.draft, getSelectedSiblings(workspace, 1)!, 'group')
  if (editPlan(workspace, () => grouped)) workspace.view.selectNodes([id])
}

export function createRaceFromSelection(workspace: Workspace): void {
  editPlan(workspace, (draft) => createRace(draft, getSelectedSiblings(workspace, 2)!))
}

/** Moves nodes to `positions`. A single unconnected node that is dropped on `edge` is inserted into that edge. */
export function moveNodes(workspace: Workspace, positions: Layout, edge?: string): void {
  getShownRun(workspace)?.moveNodes(positions)
  const { graph } = workspace.plan.state.checked
  const planPositions = Object.entries(positions).filter(([id]) => graph.getNode(id))
  if (!isShownPlanEditable(workspace) || planPositions.length === 0) return
  const { ins, outs, name } = graph.getNode(planPositions[0]![0])!
  const isEdgeInsertion =
    edge && planPositions.length === 1 && ins.length + outs.length === 0 && getParentId(parseEdgeId(edge)[1]) === ''
  editPlan(workspace, (draft) =>
    setPositions(isEdgeInsertion ? splitEdge(draft, edge, name) : draft, {
      ...workspace.plan.getRenderedLayout(),
      ...Object.fromEntries(planPositions),
    }),
  )
}

export async function applyAutoLayout(workspace: Workspace): Promise<void> {
  const run = getShownRun(workspace)
  moveNodes(workspace, await computeLayout(workspace, run?.log.root.graph ?? workspace.plan.state.checked.graph))
  workspace.view.fitViewport()
}
