import type { Point } from '../../../plan/layered-layout.ts'
import { getRaceBounds } from '../../graph/geometry.ts'
import type { Scene, SceneNode, SceneRace } from '../../graph/scene.ts'

/** The ids of the top-level nodes being dragged, and their offset from the start of the drag. */
export interface DragState {
  ids: ReadonlySet<string>
  offset: Point
}

/** Returns `scene` with the nodes in `ids` translated by `offset`. The scene is rebuilt only on drop. */
export function applyDrag(scene: Scene, { ids, offset }: DragState): Scene {
  const moved = new Map<SceneNode | SceneRace, SceneNode | SceneRace>()
  const moveElement = <SceneElement extends SceneNode | SceneRace>(
    element: SceneElement,
    position: Point,
  ): SceneElement => {
    const copy = { ...element, ...position }
    moved.set(element, copy)
    return copy
  }
  const getCurrent = <SceneElement extends SceneNode | SceneRace>(element: SceneElement): SceneElement =>
    (moved.get(element) as SceneElement | undefined) ?? element
  let isDragged = false
  const nodes = scene.nodes.map((node) => {
    // In `scene.nodes`, a container's descendants directly follow it.
    if (node.depth === 0) isDragged = ids.has(node.id)
    return isDragged ? moveElement(node, { x: node.x + offset.x, y: node.y + offset.y }) : node
  })
  const races = scene.races.map((race) =>
    race.members.some((member) => moved.has(member))
      ? moveElement(race, getRaceBounds(race.members.map(getCurrent)))
      : race,
  )
  const edges = scene.edges.map((edge) =>
    moved.has(edge.from) || moved.has(edge.to)
      ? { ...edge, from: getCurrent(edge.from), to: getCurrent(edge.to) }
      : edge,
  )
  return { ...scene, nodes, races, edges }
}
