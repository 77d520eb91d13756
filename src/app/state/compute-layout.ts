import type { Graph } from '../../plan/graph.ts'
import { getOwn, type JsonObject } from '../../plan/values/json.ts'
import type { Layout } from '../editing/edits.ts'
import { createLayoutBlocks, parseLayout } from '../graph/layout.ts'
import { t } from '../ui/i18n/translate.ts'
import type { Workspace } from './workspace.ts'

export async function computeLayout(workspace: Workspace, graph: Graph): Promise<Layout> {
  const { blocks, positions } = createLayoutBlocks(graph)
  const layOutBlocks = workspace.getService('layoutEngine')
  return positions(await workspace.tasks.runWithProgress(t('canvas.layoutProgress'), () => layOutBlocks(blocks)))
}

/** Returns the positions saved in `plan`, or computes a layout if no vertex of `graph` has one. */
export async function resolveLayout(workspace: Workspace, plan: JsonObject, graph: Graph): Promise<Layout> {
  const saved = parseLayout(plan)
  const hasSavedPositions = graph.vertices.some(({ name }) => getOwn(saved, name))
  return hasSavedPositions || graph.vertices.length === 0 ? saved : computeLayout(workspace, graph)
}
