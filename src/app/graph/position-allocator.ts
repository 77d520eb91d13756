import { LAYOUT_GAP, type Point } from '../../plan/layered-layout.ts'
import { CARD_SIZE } from './geometry.ts'

const CELL_SIZE = { x: CARD_SIZE.width + LAYOUT_GAP.y, y: CARD_SIZE.height + LAYOUT_GAP.y }

/** Allocates a free position for a new card without moving existing cards. */
export class PositionAllocator {
  private readonly cells = new Map<string, Point[]>()
  /** The last attempt index for each origin, so that allocating n cards near one node takes O(n) steps. */
  private readonly attemptsByOrigin = new Map<string, number>()

  constructor(occupied: Iterable<Point>) {
    for (const point of occupied) this.markOccupied(point)
  }

  /** Returns the first free position, trying `preferred` and then alternately below and above it. */
  allocateNear(preferred: Point): Point {
    const origin = `${preferred.x} ${preferred.y}`
    for (let attempt = this.attemptsByOrigin.get(origin) ?? 0; ; attempt++) {
      const candidate = {
        x: preferred.x,
        y: preferred.y + (Math.ceil(attempt / 2) * (attempt % 2 ? CELL_SIZE.y : -CELL_SIZE.y)) / 2,
      }
      if (this.isOccupied(candidate)) continue
      this.attemptsByOrigin.set(origin, attempt)
      this.markOccupied(candidate)
      return candidate
    }
  }

  private markOccupied(point: Point): void {
    const key = getCellKey(point.x, point.y)
    this.cells.set(key, [...(this.cells.get(key) ?? []), point])
  }

  private isOccupied({ x, y }: Point): boolean {
    const isOverlapping = (other: Point): boolean =>
      Math.abs(other.x - x) < CELL_SIZE.x && Math.abs(other.y - y) < CELL_SIZE.y - 1
    return [-1, 0, 1].some((columnOffset) =>
      [-1, 0, 1].some((rowOffset) =>
        this.cells.get(getCellKey(x + columnOffset * CELL_SIZE.x, y + rowOffset * CELL_SIZE.y))?.some(isOverlapping),
      ),
    )
  }
}

function getCellKey(x: number, y: number): string {
  return `${Math.floor(x / CELL_SIZE.x)} ${Math.floor(y / CELL_SIZE.y)}`
}
