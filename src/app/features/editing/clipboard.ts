import { LAYOUT_GAP } from '../../../plan/layered-layout.ts'
import { getOwn, isObject, type Json } from '../../../plan/values/json.ts'
import { findDraftNode, getChildNodes, getParentId, updateNode } from '../../editing/draft.ts'
import type { Layout } from '../../editing/edits.ts'
import { insertFragment, type PlanFragment } from '../../editing/restructure.ts'
import { CARD_SIZE, getBounds } from '../../graph/geometry.ts'
import { completeLayout, parseLayout } from '../../graph/layout.ts'
import { resolveLayout } from '../../state/compute-layout.ts'
import { commitWithPositions, getSelectedPlanIds } from '../../state/editing/commands.ts'
import { editPlan } from '../../state/editing/edit-plan.ts'
import { openFile } from '../../state/library/open-file.ts'
import { loadYamlText } from '../../state/plan-document.ts'
import { isShownPlanEditable } from '../../state/visibility.ts'
import type { Workspace } from '../../state/workspace.ts'
import { t } from '../../ui/i18n/translate.ts'

const FRAGMENT_FIELDS = ['version', 'nodes', 'layout']
const MAX_YAML_COPY_NODES = 200

function getSelectedFragment(workspace: Workspace): PlanFragment {
  const { draft } = workspace.plan.state
  const layout = workspace.plan.getRenderedLayout()
  const selectedIds = getSelectedPlanIds(workspace)
  const ids = selectedIds.filter((id) => !selectedIds.some((other) => id.startsWith(`${other}/`)))
  const selectedNodes = ids.map((id) => findDraftNode(draft, id)!)
  // A race needs at least two members, so a single member is copied without its `race_group`.
  const nodes = selectedNodes.map(({ race_group: race, ...node }, index) =>
    selectedNodes.filter((other) => other.race_group === race).length > 1 ? selectedNodes[index]! : node,
  )
  return { nodes, layout: Object.fromEntries(ids.flatMap((id) => (getOwn(layout, id) ? [[id, layout[id]!]] : []))) }
}

/** Returns the selected nodes as YAML text for the clipboard, or undefined if there is nothing to copy. */
export function serializeSelection(workspace: Workspace): string | undefined {
  const fragment = getSelectedFragment(workspace)
  if (fragment.nodes.length === 0 || !isShownPlanEditable(workspace)) return undefined
  // The copy event is synchronous, so JSON (a subset of YAML) is used if the YAML writer is not loaded or the selection
  // is large.
  const serialize = fragment.nodes.length > MAX_YAML_COPY_NODES ? undefined : loadYamlText.loaded?.writeYaml
  return (serialize ?? JSON.stringify)(fragment as unknown as Json)
}

/** Inserts `fragment` below all existing nodes, so that it overlaps none. */
function insertBelowPlan(workspace: Workspace, fragment: PlanFragment, baseText?: string): void {
  const getCardBounds = (layout: Layout): ReturnType<typeof getBounds> =>
    getBounds(Object.values(layout).map((position) => ({ ...position, ...CARD_SIZE })))
  const [planBounds, fragmentBounds] = [
    getCardBounds(workspace.plan.getRenderedLayout()),
    getCardBounds(fragment.layout),
  ]
  const [inserted, ids, positions] = insertFragment(workspace.plan.state.draft, fragment, {
    x: 0,
    y: planBounds.y + planBounds.height + 2 * LAYOUT_GAP.y - fragmentBounds.y,
  })
  if (!commitWithPositions(workspace, inserted, positions, baseText)) return
  workspace.view.selectNodes(ids)
  workspace.view.fitViewport()
}

/** Duplicates the selected nodes within their own group, so that their references stay in scope. */
export function duplicateSelection(workspace: Workspace): void {
  const containerId = getParentId(getSelectedPlanIds(workspace)[0]!)
  if (!containerId) return insertBelowPlan(workspace, getSelectedFragment(workspace))
  const [{ nodes }, ids] = insertFragment(
    findDraftNode(workspace.plan.state.draft, containerId)!,
    getSelectedFragment(workspace),
    {
      x: 0,
      y: 0,
    },
  )
  if (editPlan(workspace, (draft) => updateNode(draft, containerId, (group) => ({ ...group, nodes: nodes! }))))
    workspace.view.selectNodes(ids.map((id) => `${containerId}/${id}`))
}

/** Returns whether the open plan has no user content, so that pasted text may replace it. */
function isPlanBlank(workspace: Workspace): boolean {
  workspace.plan.flushUnparsedText()
  const { draft, document } = workspace.plan.state
  const { version: _version, nodes: _nodes, name = t('common.untitled'), ...otherFields } = draft
  const hasFields =
    getChildNodes(draft).length > 0 || name !== t('common.untitled') || Object.keys(otherFields).length > 0
  return !hasFields && document.textIs !== 'broken' && !document.text.includes('#')
}

/**
 * Replaces a blank plan with `text`, byte for byte. Otherwise appends a fragment's nodes to the plan, and opens any
 * other text as a file.
 */
export async function pasteText(workspace: Workspace, text: string): Promise<void> {
  const [{ readPlan }, { recognise }, { editText, getDocumentText }, { appendNodeLines }] = await Promise.all([
    import('../../../formats/plan/plan-file.ts'),
    import('../../../formats/recognise.ts'),
    import('../../state/editing/plan-text.ts'),
    import('../../../formats/yaml-patch/append-nodes.ts'),
  ])
  const format = recognise(text)
  const { draft, graph } = ['plan', 'reply'].includes(format) ? readPlan(text) : { draft: null, graph: null }
  const nodes = getChildNodes(draft).filter(isObject)
  const openText = async (): Promise<void> =>
    void (await openFile(workspace, new Blob([text]), t('editing.pastedText'), { verbatim: format === 'plan' }))
  if (!draft || nodes.length === 0 || !isShownPlanEditable(workspace)) return openText()
  if (format === 'plan' && isPlanBlank(workspace)) {
    const autoLayout = await resolveLayout(workspace, draft, graph!)
    if (!isPlanBlank(workspace)) return openText()
    editText(workspace.plan, text, autoLayout)
    return workspace.view.fitViewport()
  }
  if (Object.keys(draft).some((key) => !FRAGMENT_FIELDS.includes(key))) return openText()
  workspace.plan.flushUnparsedText()
  // The pasted lines are reused only to preserve comments. Otherwise the nodes are written in the plan's own style.
  const baseText = text.includes('#')
    ? appendNodeLines(getDocumentText(workspace.plan.state.document), text)
    : undefined
  insertBelowPlan(workspace, { nodes, layout: completeLayout(parseLayout(draft), graph!) }, baseText)
}
