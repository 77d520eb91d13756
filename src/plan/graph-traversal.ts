import type { Vertex } from './graph.ts'

/** Returns `roots` and all their descendants. */
export function findReachableVertices(roots: readonly Vertex[]): Set<Vertex> {
  const reached = new Set(roots)
  for (const vertex of reached) for (const { to } of vertex.outs) reached.add(to)
  return reached
}

/** Returns the `candidates` that descend from `ancestor`. The search stops once all are found. */
export function filterDescendants(ancestor: Vertex, candidates: ReadonlySet<Vertex>): Set<Vertex> {
  const found = new Set<Vertex>()
  const reached = new Set([ancestor])
  for (const vertex of reached) {
    if (found.size === candidates.size) break
    for (const { to } of vertex.outs) if (reached.add(to) && candidates.has(to)) found.add(to)
  }
  return found
}

/**
 * Sorts `vertices` by Kahn's algorithm, using only the links between them. `cyclic` contains those that a cycle blocks.
 */
export function sortTopologically(vertices: Iterable<Vertex>): { sorted: Vertex[]; cyclic: Set<Vertex> } {
  const vertexList = [...vertices]
  for (const vertex of vertexList) vertex.pendingInDegree = 0
  for (const vertex of vertexList) for (const { to } of vertex.outs) if (to.pendingInDegree >= 0) to.pendingInDegree++
  const sorted = vertexList.filter(({ pendingInDegree }) => pendingInDegree === 0)
  for (const vertex of sorted)
    for (const { to } of vertex.outs) if (to.pendingInDegree > 0 && --to.pendingInDegree === 0) sorted.push(to)
  const cyclic = new Set(vertexList.filter(({ pendingInDegree }) => pendingInDegree > 0))
  for (const vertex of vertexList) vertex.pendingInDegree = -1
  return { sorted, cyclic }
}

/** Returns disjoint cycles among `blocked`, each in execution order from its lowest-index vertex. */
export function findCycles(blocked: ReadonlySet<Vertex>): Vertex[][] {
  const cycles: Vertex[][] = []
  const visited = new Set<Vertex>()
  for (const start of blocked) {
    if (visited.has(start)) continue
    const stack = [{ vertex: start, next: 0 }]
    const stackIndexes = new Map([[start, 0]])
    const unwindStack = (length: number): Vertex[] => {
      const popped = stack.splice(length).map(({ vertex }) => vertex)
      for (const vertex of popped) visited.add(vertex)
      return popped
    }
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const to = top.vertex.outs[top.next++]?.to
      if (!to) unwindStack(stack.length - 1)
      else if (visited.has(to) || !blocked.has(to)) continue
      else if (stackIndexes.has(to)) cycles.push(rotateToLowestIndex(unwindStack(stackIndexes.get(to)!)))
      else stackIndexes.set(to, stack.push({ vertex: to, next: 0 }) - 1)
    }
  }
  return cycles
}

function rotateToLowestIndex(cycle: Vertex[]): Vertex[] {
  const first = cycle.indexOf(cycle.reduce((a, b) => (b.index < a.index ? b : a)))
  return [...cycle.slice(first), ...cycle.slice(0, first)]
}
