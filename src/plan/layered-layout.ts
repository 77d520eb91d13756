/** A rectangle to position: one node, or the stacked members of a race. */
export interface LayoutBlock {
  width: number
  height: number
  level: number
  /** The indexes of its predecessor blocks. */
  after: number[]
}

export interface Point {
  x: number
  y: number
}

export const LAYOUT_GAP = { x: 64, y: 20 } as const

/**
 * Returns the top-left position of each block, with one column per level and each block near its predecessors. It takes
 * near-linear time, for graphs on which dagre is too slow.
 */
export function computeLayeredLayout(blocks: readonly LayoutBlock[]): Point[] {
  const columns: number[][] = []
  blocks.forEach(({ level }, index) => (columns[level] ??= []).push(index))
  const positions: Point[] = []
  let x = 0
  for (const column of columns.filter(Boolean)) {
    const targets = column.map((index) => {
      const positionedPredecessors = blocks[index]!.after.filter((predecessor) => positions[predecessor])
      const sum = positionedPredecessors.reduce(
        (total, predecessor) => total + positions[predecessor]!.y + blocks[predecessor]!.height / 2,
        0,
      )
      return { index, y: sum / (positionedPredecessors.length || 1) - blocks[index]!.height / 2 }
    })
    let bottom = -Infinity
    let totalShift = 0
    for (const { index, y } of targets.toSorted((a, b) => a.y - b.y)) {
      positions[index] = { x, y: Math.max(y, bottom) }
      totalShift += positions[index].y - y
      bottom = positions[index].y + blocks[index]!.height + LAYOUT_GAP.y
    }
    // Overlap removal only shifts blocks down, so shift the column up by the mean displacement.
    for (const index of column) positions[index]!.y -= totalShift / column.length
    x += column.reduce((maxWidth, index) => Math.max(maxWidth, blocks[index]!.width), 0) + LAYOUT_GAP.x
  }
  return positions
}
