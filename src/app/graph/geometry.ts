import type { Point } from '../../plan/layered-layout.ts'
import { findUpperBound } from '../../plan/values/binary-search.ts'

export interface Size {
  width: number
  height: number
}

export type Box = Point & Size

export const CARD_SIZE: Size = { width: 216, height: 76 }
/** The padding of an expanded container. Its top has a header of `CARD_SIZE.height` instead. */
export const FRAME_PADDING = 16
export const RACE_PADDING = { side: 8, top: 24, between: 8 } as const

export function getBounds(boxes: Iterable<Box>): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity]
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x)
    top = Math.min(top, y)
    right = Math.max(right, x + width)
    bottom = Math.max(bottom, y + height)
  }
  return left === Infinity
    ? { x: 0, y: 0, ...CARD_SIZE }
    : { x: left, y: top, width: right - left, height: bottom - top }
}

export function isOverlapping(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}

export function getRaceBounds(members: readonly Box[]): Box {
  const { x, y, width, height } = getBounds(members)
  const { side, top } = RACE_PADDING
  return { x: x - side, y: y - top, width: width + 2 * side, height: height + top + side }
}

/** Returns the scene rectangle that is visible in a viewport with the given transform and size. */
export function getViewportBounds([x, y, zoom]: readonly [number, number, number], { width, height }: Size): Box {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom }
}

/** Layout positions assume `CARD_SIZE`. For each larger box, shifts the `boxes` to its right and below it, in place. */
export function resolveOverlaps(boxes: readonly Box[]): void {
  const oversized = boxes
    .filter(({ width, height }) => width > CARD_SIZE.width || height > CARD_SIZE.height)
    .map(({ x, y, width, height }) => ({ x, y, width, height }))
    .toSorted((a, b) => a.x - b.x)
  if (oversized.length === 0) return
  const columns: { start: number; extra: number }[] = []
  for (const { x, width } of oversized) {
    const last = columns.at(-1)
    if (last && x < last.start) last.extra = Math.max(last.extra, width - CARD_SIZE.width)
    else columns.push({ start: x + CARD_SIZE.width, extra: width - CARD_SIZE.width })
  }
  const getOffsetX = createOffsetLookup(columns)
  const offsetYLookups = new Map<number, (y: number) => number>()
  for (const box of boxes) {
    if (!offsetYLookups.has(box.x)) {
      const [from, to] = [1 - CARD_SIZE.width, CARD_SIZE.width - 1].map((side) =>
        findUpperBound(oversized, ({ x }) => x, box.x + side),
      )
      const column = oversized
        .slice(from, to)
        .map(({ y, height }) => ({ start: y + 1, extra: height - CARD_SIZE.height }))
      offsetYLookups.set(box.x, createOffsetLookup(column.toSorted((a, b) => a.start - b.start)))
    }
    box.y += offsetYLookups.get(box.x)!(box.y)
    box.x += getOffsetX(box.x)
  }
}

/** Returns a function that sums `extra` over the entries of `sorted` at or before `position`. */
function createOffsetLookup(sorted: readonly { start: number; extra: number }[]): (position: number) => number {
  const totals = [0]
  for (const { extra } of sorted) totals.push(totals.at(-1)! + extra)
  return (position) => totals[findUpperBound(sorted, ({ start }) => start, position)]!
}
