import type { JsonObject } from '../../plan/values/json.ts'

/**
 * A flowchart node or container. A flowchart's links describe control flow, whereas a plan's edges describe
 * dependencies.
 */
export class FlowNode {
  parent: FlowNode | null = null
  children: FlowNode[] = []
  readonly ins: FlowLink[] = []
  readonly outs: FlowLink[] = []

  constructor(
    readonly id: string,
    /** Null for a marker such as `__start__`, which produces no plan node. */
    public fields: JsonObject | null,
    readonly offset: number,
  ) {}

  setChildren(children: FlowNode[]): void {
    this.children = children
    for (const node of children) node.parent = this
  }

  /** Returns this node and all of its descendants. */
  listSubtree(): FlowNode[] {
    return [this, ...this.children.flatMap((node) => node.listSubtree())]
  }

  /** Returns the child of `container` that is this node or one of its ancestors. */
  findAncestorIn(container: FlowNode): FlowNode | undefined {
    return this.parent === container ? this : this.parent?.findAncestorIn(container)
  }

  /** Returns the dot-separated ids from a child of `container` down to this node. */
  getPathFrom(container: FlowNode): string {
    return this.parent === container ? this.id : `${this.parent!.getPathFrom(container)}.${this.id}`
  }
}

export interface FlowLink {
  from: FlowNode
  to: FlowNode
  /** The case of the branch `from` that selects this link. */
  caseName?: string
  soft?: boolean
  /** For a back edge, the loop whose next iteration it starts. */
  repeatedLoop?: FlowNode
}

export function addFlowLink(link: FlowLink): void {
  link.from.outs.push(link)
  link.to.ins.push(link)
}

/** Returns the incoming or outgoing links, according to `side`, that cross the boundary of `node`. */
export function listBoundaryLinks(node: FlowNode, side: 'ins' | 'outs'): FlowLink[] {
  const descendants = new Set(node.listSubtree())
  return [...descendants].flatMap((member) =>
    member[side].filter(
      ({ from, to }) => !descendants.has(from) || !descendants.has(to) || from === node || to === node,
    ),
  )
}

/**
 * Returns the strongly connected components among the children of `container` that contain a cycle, with their members
 * in child order.
 */
export function findCyclicComponents(container: FlowNode): FlowNode[][] {
  const buildAdjacency = (side: 'ins' | 'outs', end: 'from' | 'to'): Map<FlowNode, FlowNode[]> =>
    new Map(
      container.children.map((node) => [
        node,
        listBoundaryLinks(node, side).flatMap((link) =>
          link.repeatedLoop ? [] : (link[end].findAncestorIn(container) ?? []),
        ),
      ]),
    )
  const [next, previous] = [buildAdjacency('outs', 'to'), buildAdjacency('ins', 'from')]
  // Kosaraju's algorithm: traversing the reversed edges in reverse postorder visits one component at a time.
  const leaders = new Map<FlowNode, FlowNode>()
  for (const leader of listInPostorder(container.children, next).reverse()) {
    const reached = [leader]
    for (const node of reached) {
      if (leaders.has(node)) continue
      leaders.set(node, leader)
      for (const predecessor of previous.get(node)!) reached.push(predecessor)
    }
  }
  const components = new Map<FlowNode, FlowNode[]>([...leaders.values()].map((leader) => [leader, []]))
  for (const node of container.children) components.get(leaders.get(node)!)!.push(node)
  return [...components.values()].filter(
    (component) => component.length > 1 || next.get(component[0]!)!.includes(component[0]!),
  )
}

function listInPostorder(nodes: readonly FlowNode[], next: ReadonlyMap<FlowNode, FlowNode[]>): FlowNode[] {
  const finished: FlowNode[] = []
  const seen = new Set<FlowNode>()
  const stack: { box?: FlowNode; iterator: Iterator<FlowNode> }[] = [{ iterator: nodes.values() }]
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { done, value: node } = top.iterator.next()
    if (done && stack.pop()!.box) finished.push(top.box!)
    else if (!done && !seen.has(node) && seen.add(node)) stack.push({ box: node, iterator: next.get(node)!.values() })
  }
  return finished
}
