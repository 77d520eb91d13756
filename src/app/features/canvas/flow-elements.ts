import { Position, type Edge, type Node } from '@xyflow/react'
import { isError } from '../../../plan/problem.ts'
import { CARD_SIZE, type Box } from '../../graph/geometry.ts'
import { isInChain, type SceneHighlights } from '../../graph/highlights.ts'
import { getSourceNodes, type SceneEdge, type SceneNode, type SceneRace } from '../../graph/scene.ts'
import type { CardData } from './NodeCard.tsx'
import type { EdgeData } from './PlanEdge.tsx'
import { translateMessage } from '../../ui/i18n/translate.ts'

/** A race may share its name with one of its members. Node ids contain no spaces, so the prefix cannot collide. */
const RACE_ID_PREFIX = 'race '

function toFlowId(element: SceneNode | SceneRace): string {
  return 'members' in element ? RACE_ID_PREFIX + element.id : element.id
}

export function toSceneId(id: string): string {
  return id.startsWith(RACE_ID_PREFIX) ? id.slice(RACE_ID_PREFIX.length) : id
}

/** Returns explicit sizes and handles, so that React Flow renders edges without measuring the DOM. */
function createGeometry({ x, y, width, height }: Box, handleY: number): Omit<Node, 'id' | 'data'> {
  const handle = { y: handleY - 0.5, width: 1, height: 1 }
  return {
    position: { x, y },
    width,
    height,
    measured: { width, height },
    handles: [
      { type: 'target', position: Position.Left, x: 0, ...handle },
      { type: 'source', position: Position.Right, x: width - 1, ...handle },
    ],
  }
}

export function toCardNode(
  node: SceneNode,
  inRun: boolean,
  isDetailed: boolean,
  highlights: SceneHighlights,
): Node<CardData> {
  const { id, source, run, loop, fold, hiddenCount, depth, layoutPosition } = node
  const problem = highlights.problemsByNode.get(id)
  const data = {
    source,
    run,
    loop,
    fold,
    hiddenCount,
    inRun,
    isDetailed,
    inChain: highlights.chain.has(id),
    problemMessage: problem && translateMessage(problem),
    hasError: problem !== undefined && isError(problem),
  }
  return {
    id,
    type: 'card',
    data,
    selected: highlights.selected.has(id),
    draggable: layoutPosition !== null,
    zIndex: 3 * depth + 2,
    ariaLabel: source.name ?? id,
    ...createGeometry(node, CARD_SIZE.height / 2),
  }
}

export function toRaceNode(race: SceneRace): Node {
  const { name, depth, height } = race
  return {
    id: toFlowId(race),
    type: 'race',
    data: { name },
    selectable: false,
    draggable: false,
    focusable: false,
    zIndex: 3 * depth,
    ...createGeometry(race, height / 2),
  }
}

export function toFlowEdge(edge: SceneEdge, highlights: SceneHighlights): Edge<EdgeData> {
  const { id, from, to, soft, label } = edge
  const data = {
    sources: getSourceNodes(edge),
    soft,
    label,
    isInvalid: highlights.invalidEdges.has(id),
    inChain: isInChain(edge, highlights),
  }
  return {
    id,
    type: 'plan',
    source: toFlowId(from),
    target: to.id,
    selected: id === highlights.selectedEdge,
    data,
    zIndex: 3 * to.depth + 1,
    ariaLabel: `${from.id} → ${to.id}`,
  }
}

/** Returns the previous object for each unchanged element, so that React re-renders only the changed ones. */
export class ElementCache<Element extends { id: string; data?: object }> {
  private elementsById = new Map<string, Element>()

  reconcile(elements: Element[]): Element[] {
    const reused = elements.map((element) => {
      const previous = this.elementsById.get(element.id)
      if (!previous || !isEqualToDepth(previous.data, element.data, 2)) return element
      const updated = { ...element, data: previous.data }
      return isEqualToDepth(previous, updated, 3) ? previous : updated
    })
    this.elementsById = new Map(reused.map((element) => [element.id, element]))
    return reused
  }
}

function isEqualToDepth(a: unknown, b: unknown, depth: number): boolean {
  if (a === b) return true
  if (depth === 0 || typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false
  // Class instances such as `RunNode` are mutated in place, so they are compared by identity.
  if (!Array.isArray(a) && Object.getPrototypeOf(a) !== Object.prototype) return false
  const keys = Object.keys(a) as (keyof object)[]
  return keys.length === Object.keys(b).length && keys.every((key) => isEqualToDepth(a[key], b[key], depth - 1))
}
